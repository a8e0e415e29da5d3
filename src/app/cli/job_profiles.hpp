#pragma once

#include <string_view>
#include <vector>

#include "engine/settings/settings.hpp"

// For the commands that describe or judge a job without running it.
namespace amble::cli {

/// Those of "crawl", "watch" or "audit".
std::vector<Profile> profiles_of(std::string_view job, const Config& config);

/// A job's options, and the words about it that its config may hold.
OptionGroups with_wording(OptionGroups options);

}  // namespace amble::cli
