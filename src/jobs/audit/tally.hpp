#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "jobs/audit/backlog.hpp"

namespace amble::audit {

/// What an audit did, as opposed to what it found.
struct Tally {
    std::uint64_t pages = 0;
    std::uint64_t failed_pages = 0;
    std::uint64_t files = 0;
    std::uint64_t outside_links = 0;
    /// Pages that answered 304.
    std::uint64_t not_modified = 0;
    std::uint64_t rendered = 0;
    /// Pages that were judged as served although there was a browser, and the first of them.
    std::uint64_t unrendered = 0;
    std::string first_unrendered;
    Backlog::Unread unread;
    /// Each names a host other than the home page's, and why it was left.
    std::vector<std::string> left_sites;
    /// The exclusion that kept pages from being read, or empty.
    std::string exclusion;
    /// Why the audit could not be done, or empty.
    std::string failure;
};

}  // namespace amble::audit
