#pragma once

#include <array>
#include <string_view>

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
    private_address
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
    {Skip::out_of_scope, "scope", "on other hosts (see --scope)"},
    {Skip::not_a_page, "not_a_page", "not pages, by their suffix"},
    {Skip::nofollow, "nofollow", "marked nofollow"},
    {Skip::filtered, "filter", "left out by --include-url or --exclude-url"},
    {Skip::private_address, "private_address",
     "on addresses that are not public (see --allow-net)"},
    {Skip::query, "query", "with a query (see --queries)"},
    {Skip::search, "search", "searches"},
    {Skip::action, "action", "actions, such as logging out"},
    {Skip::trap, "trap", "in traps (see --trap-limit)"},
    {Skip::mirror, "mirror", "on mirrors (see --mirrors)"},
    {Skip::too_long, "too_long", "longer than 8,000 characters"},
});

}  // namespace amble::crawl
