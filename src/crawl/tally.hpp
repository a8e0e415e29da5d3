#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "crawl/skip.hpp"
#include "engine/task.hpp"

namespace amble::crawl {

/// Whether it failed in a way that another run may not meet. A missing page did not.
bool may_yet_succeed(const PageRow& page);

/// What came of the URLs that this run finished.
struct Tally {
    std::uint64_t archived = 0;
    /// Of the archived pages, decoded.
    Bytes archived_size;
    std::uint64_t truncated = 0;
    std::uint64_t redirects = 0;
    /// Bodies that were dropped after their headers.
    std::uint64_t not_pages = 0;
    std::uint64_t assets = 0;
    /// By cause.
    std::map<std::string, std::uint64_t> failures;
    bool any_may_yet_succeed = false;
    std::map<Skip, std::uint64_t> skipped;

    /// `page` is the final row that `reply` gave.
    void add(const PageRow& page, const Reply& reply);
    std::uint64_t failed() const;
};

}  // namespace amble::crawl
