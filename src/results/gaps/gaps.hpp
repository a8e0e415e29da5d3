#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/sql_table.hpp"

// A gap is a part of the crawled sites that the archive lacks. What the user left out is none, and
// nor are other sites, searches, links that act, and pages that the site itself says are gone.
namespace amble {

/// Workspaces store the numbers.
enum class GapCause {
    /// A row of `skipped_urls` that no longer holds.
    none = 0,
    // From the rows of `pages`.
    too_large = 1,
    broke_off = 2,
    failed = 3,
    empty_shell = 4,
    rendering_failed = 5,
    endless_scroll = 6,
    too_many_links = 7,
    // From those, and from `skipped_urls`.
    file_type = 8,
    not_html = 9,
    // From `skipped_urls`.
    nofollow = 10,
    trap = 11,
    disallowed = 12,
    private_address = 13,
    query = 14,
    too_long = 15,
    unread_sitemap = 16,
    /// Counted by the queues of the sites that were left.
    unreachable = 17,
};

struct Gap {
    /// Such as "truncated". Causes with different remedies may share one.
    std::string_view kind;
    std::uint64_t count = 0;
    /// A URL, or a site's name.
    std::string example;
    /// Completes "3 URLs: ".
    std::string_view words;
    std::string_view remedy;
    /// A way to apply the remedy, as flags without their dashes: "retry-failed timeout=2m".
    std::string_view settings;
    /// For a terminal: a command that tells more.
    std::string_view inquiry;

    /// The remedy, and the inquiry if there is one.
    std::string advice() const;
};

/// Over all of the crawl's runs, in a workspace or a cluster. It reads every row of `pages`.
std::vector<Gap> find_gaps(sql::Connection& database);

}  // namespace amble
