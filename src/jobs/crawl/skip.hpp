#pragma once

#include <array>
#include <string_view>

#include "results/gaps/gaps.hpp"

namespace amble::crawl {

/// Why a URL that a page led to was not requested.
enum class Skip {
    out_of_scope,
    filtered,
    not_a_page,
    nofollow,
    too_long,
    query,
    search,
    action,
    trap,
    mirror,
    withheld,
    blocklisted,
    disallowed,
    excluded,
    private_address,
    tracker
};

struct SkipName {
    Skip reason;
    /// For the JSON summary.
    std::string_view id;
    std::string_view words;
};

constexpr auto skip_names = std::to_array<SkipName>({
    {Skip::disallowed, "robots", "disallowed by robots.txt"},
    {Skip::excluded, "excluded", "excluded (see `amble exclude --list`)"},
    {Skip::withheld, "withheld", "withheld by their owners from this --purpose"},
    {Skip::blocklisted, "blocklist", "on the --blocklist"},
    {Skip::out_of_scope, "scope", "outside the --scope"},
    {Skip::not_a_page, "not_a_page", "files of types that are left out"},
    {Skip::nofollow, "nofollow", "marked nofollow"},
    {Skip::filtered, "filter", "left out by --include-url or --exclude-url"},
    {Skip::private_address, "private_address",
     "on addresses that are not public (see --allow-net)"},
    {Skip::query, "query", "with a query (see --queries)"},
    {Skip::search, "search", "searches"},
    {Skip::action, "action", "actions, such as logging out"},
    {Skip::tracker, "tracker", "analytics and advertising"},
    {Skip::trap, "trap", "in traps (see --trap-limit)"},
    {Skip::mirror, "mirror", "on mirrors (see --mirrors)"},
    {Skip::too_long, "too_long", "longer than 8,000 characters"},
});

/// `GapCause::none` if the archive is whole without such a URL. `whole_site` is as in `Takings`.
constexpr GapCause gap_for(Skip reason, bool whole_site) {
    switch (reason) {
        case Skip::not_a_page:
            return whole_site ? GapCause::file_type : GapCause::not_html;
        case Skip::nofollow:
            return GapCause::nofollow;
        case Skip::too_long:
            return GapCause::too_long;
        case Skip::query:
            return GapCause::query;
        case Skip::trap:
            return GapCause::trap;
        case Skip::disallowed:
            return GapCause::disallowed;
        case Skip::private_address:
            return GapCause::private_address;
        default:
            return GapCause::none;
    }
}

}  // namespace amble::crawl
