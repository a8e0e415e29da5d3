#pragma once

#include <string>
#include <vector>

#include "engine/gate/pace.hpp"
#include "engine/store/listing.hpp"
#include "engine/store/sqlite.hpp"

namespace amble {

struct SiteRow {
    std::string name;
    /// Why the latest run left it, or empty.
    std::string reason;
    std::uint64_t pages = 0;
    std::uint64_t queued = 0;
    Bytes bytes;
    Duration gap{};
    PaceMemory pace;

    /// Whether it was left because the user had excluded it.
    bool was_excluded() const;
};

/// A cluster keeps the pace in `permits`.
extern const sql::Table<SiteRow> sites_table;
void describe_pace(sql::Columns& column, PaceMemory& pace);

/// A workspace's are indexed by `SiteId`, and a cluster's are in the order of their names.
std::vector<SiteRow> load_sites(sql::Connection& database);
void save_site(sql::Database& database, SiteId id, const SiteRow& site);
std::optional<SiteRow> find_site(sql::Connection& database, std::string_view name);
/// By their names. Each `pace.not_before` is on the clock of `now`.
ListedRows<SiteRow> list_sites(sql::Connection& database, const ListRequest& listing, Time now);

struct SiteTotals {
    std::uint64_t sites = 0;
    std::uint64_t pages = 0;
    std::uint64_t queued = 0;
};

SiteTotals site_totals(sql::Connection& database);

}  // namespace amble
