#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "engine/loop/task.hpp"
#include "jobs/crawl/skip.hpp"

namespace amble::crawl {

/// What came of the URLs that this run finished.
struct Tally {
    std::uint64_t archived = 0;
    /// Of the archived pages, decoded.
    Bytes archived_size;
    std::uint64_t truncated = 0;
    /// Archived pages whose body another URL had too.
    std::uint64_t repeats = 0;
    /// Revisited URLs that show what they did before. They do not count as archived.
    std::uint64_t unchanged = 0;
    std::uint64_t redirects = 0;
    /// Bodies that were dropped after their headers.
    std::uint64_t not_pages = 0;
    std::uint64_t documents = 0;
    /// Embeds.
    std::uint64_t assets = 0;
    /// By cause.
    std::map<std::string, std::uint64_t> failures;
    bool any_may_yet_succeed = false;
    std::map<Skip, std::uint64_t> skipped;

    /// `page` is the final row that `reply` gave.
    void add(const PageRow& page, const Reply& reply, bool is_unchanged);
    void add(const Tally& more);
    std::uint64_t failed() const;
};

}  // namespace amble::crawl
