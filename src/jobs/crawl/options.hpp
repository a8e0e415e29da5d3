#pragma once

#include "engine/settings/common_options.hpp"
#include "formats/robots/usage_preferences.hpp"

// The options of `amble crawl`, beyond those of all jobs.
namespace amble::crawl {

Result<robots::Purpose> parse_purpose(std::string_view text);

namespace option {

using namespace amble::option;

inline constexpr Switch refresh{
    "refresh",
    "Revisit the pages of earlier runs, asking first whether they changed",
    per_command,
    {210, "Fetch the stored pages again"}};
inline constexpr Switch retry_failed{
    "retry-failed", "Ask again for the pages that failed in earlier runs", per_command};
inline constexpr Switch assets{"assets",
                               "Also archive what pages embed: images, styles, scripts, fonts",
                               archived,
                               {40, "Keep images, styles and scripts too"}};
inline constexpr TypedOption purpose{"purpose", "archive|search|ai-train", or_none<parse_purpose>,
                                     "Leave out what owners withhold from this use"};
inline constexpr Switch queries{"queries", "Follow links that have a query, which `broad` does not",
                                archived};
inline constexpr TypedOption trap_limit{
    "trap-limit", "N", or_none<parse_positive_count>,
    "Requests with nothing new that end a trap, or `none` [50]"};
inline constexpr Switch mirrors{"mirrors", "Crawl a host even if it proves to be another's mirror",
                                archived};

}  // namespace option

inline OptionGroups options() {
    using namespace option;
    OptionGroups groups = common();
    groups.push_back({"Crawl",
                      {&refresh, &retry_failed, &assets, &purpose, &queries, &trap_limit, &mirrors,
                       &max_pages_per_site, &max_disk}});
    return groups;
}

}  // namespace amble::crawl
