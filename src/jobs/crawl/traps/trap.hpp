#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/store/page_rows.hpp"
#include "engine/store/site_keys.hpp"

namespace amble::traps {

/// Workspaces store the numbers.
enum class TrapKind {
    repeating_path = 0,
    calendar = 1,
    facets = 2,
    near_identical = 3,
    identical = 4,
    noindex_repeats = 5,
    variants = 6
};

/// For the JSON summary, and for people.
std::string_view id_of(TrapKind kind);
std::string_view words_for(TrapKind kind);

/// A part of a site that has cost requests and brought nothing new.
struct Trap {
    TrapKind kind{};
    /// The host, and what the URLs have in common.
    std::string pattern;
    SiteId site;
    /// The first URL that brought nothing new.
    std::string example;
    /// One for each request that brought nothing new. A request that does cancels some.
    int strikes = 0;
    /// Of the URLs whose pages said nothing new. For `variants`, some of their paths.
    std::vector<std::string> shapes;
    /// In this run: how often a URL was held back, and how many were then dropped.
    std::uint64_t held = 0;
    std::uint64_t dropped = 0;
    /// How many were fetched after all, since so few had been held back.
    std::uint64_t spared = 0;

    TrapKey key() const;
    bool has_shape(std::string_view shape) const;
};

/// Without the columns `site` and `key`, which a forgotten trap still has in a worker's batch.
extern const sql::Table<Trap> traps_table;

std::vector<Trap> load_traps(sql::Database& database);
/// For a site as `find_queued` gives it. Each `Trap::site` is 0.
std::vector<Trap> load_traps_of(sql::Connection& database, SiteKey site);
void save_trap(sql::Database& database, const Trap& trap);
void delete_trap(sql::Database& database, TrapKey key);

}  // namespace amble::traps
