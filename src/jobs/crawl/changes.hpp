#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/sql_table.hpp"
#include "base/time.hpp"
#include "engine/store/listing.hpp"
#include "engine/store/page_rows.hpp"
#include "jobs/crawl/difference.hpp"

namespace amble::crawl {

/// Names a refresh: when it began, in microseconds.
using RoundId = Id<struct RoundTag, std::int64_t>;

/// What a refresh found of one page or document.
struct Change {
    /// Of the round and the URL.
    std::uint64_t key = 0;
    RoundId round;
    std::string url;
    /// "added", "changed", "gone" or "moved".
    std::string kind;
    /// "major" or "minor".
    std::string weight;
    std::string diff;
    Time detected_at;
    std::optional<Time> previous_at;
    std::string title;
    std::string moved_to;
};

extern const sql::Table<Change> changes_table;
extern const sql::Table<RoundId> rounds_table;

/// Nothing if `page` is no news. `previous` is null for a URL that was never requested before.
std::optional<Change> change_in(const PageRow& page, const PageRow* previous,
                                const Difference& difference, RoundId round);

/// Of the latest refresh, or of all. In the order found.
void each_change(sql::Connection& database, bool of_all_rounds,
                 const std::function<void(const Change&)>& visit);

/// The latest refresh first, and in each its major changes. Of a diff, only the start is read.
std::vector<Change> list_changes(sql::Connection& database, const ListRequest& listing);
std::string load_diff(sql::Connection& database, std::uint64_t key);

/// Of the latest refresh.
struct ChangeCounts {
    std::uint64_t added = 0;
    std::uint64_t changed = 0;
    /// Of the changed.
    std::uint64_t minor = 0;
    std::uint64_t gone = 0;
    std::uint64_t moved = 0;
};

ChangeCounts count_changes(sql::Connection& database);

}  // namespace amble::crawl
