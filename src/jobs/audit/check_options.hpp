#pragma once

#include <string>

#include "engine/settings/config.hpp"
#include "jobs/audit/checks/config.hpp"

// Reads the options that switch, tune and add to the checks.
namespace amble::audit {

/// `token` is the bot's name. Throws `Failure` for a bad value.
Settings read_check_settings(const Values& values, const std::string& token);

}  // namespace amble::audit
