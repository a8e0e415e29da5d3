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
    {Skip::out_of_scope, "scope", "on other hosts (see --scope)"},
    {Skip::not_a_page, "not_a_page", "not pages, by their suffix"},
    {Skip::nofollow, "nofollow", "marked nofollow"},
    {Skip::filtered, "filter", "left out by --include-url or --exclude-url"},
    {Skip::private_address, "private_address",
     "on addresses that are not public (see --allow-net)"},
    {Skip::too_long, "too_long", "longer than 8,000 characters"},
});

}  // namespace amble::crawl
