#pragma once

#include <string>
#include <vector>

#include "engine/settings/config.hpp"
#include "jobs/audit/checks/config.hpp"

// The options that switch, tune and add to the checks.
namespace amble::audit {

std::vector<const Option*> check_options();

/// `token` is the bot's name. Throws `Failure` for a bad value.
Settings read_check_settings(const Values& values, const std::string& token);

}  // namespace amble::audit
