#pragma once

#include <string>

#include "engine/settings/common_options.hpp"
#include "engine/settings/config.hpp"
#include "jobs/audit/checks/config.hpp"

// Reads the options that switch, tune and add to the checks.
namespace amble::audit {

Result<std::string> parse_custom_check(std::string_view text);

namespace option {

using namespace amble::option;

inline constexpr TypedOption require{
    "require",
    "NAME=MATCH",
    parse_custom_check,
    "Warn of pages that lack CSS, CSS@attribute or re:RE; repeatable",
    pairs,
    {more, "Every page must have", "e.g. analytics=script[src*=stats]"}};
inline constexpr TypedOption forbid{"forbid",
                                    "NAME=MATCH",
                                    parse_custom_check,
                                    "Warn of pages that have it; repeatable",
                                    pairs,
                                    {more, "No page may have", "e.g. draft=re:TODO",
                                     "NAME=CSS, NAME=CSS@attribute or NAME=re:RE on each line."}};

}  // namespace option

/// `token` is the bot's name. Throws `Failure` for a bad value.
Settings read_check_settings(const Values& values, const std::string& token);

}  // namespace amble::audit
