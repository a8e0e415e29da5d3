#include "jobs/crawl/traps/trap.hpp"

#include <algorithm>
#include <array>

#include "base/hash.hpp"

namespace amble::traps {
namespace {

constexpr auto kind_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"repeating_path", "a repeating path"},
    {"calendar", "an endless calendar"},
    {"facets", "facets, which only recombine"},
    {"near_identical", "a run of near-identical pages"},
    {"identical", "one page under many URLs"},
    {"noindex_repeats", "pages that say noindex, and repeat each other"},
    {"variants", "the same pages again, with another query"},
});

}  // namespace

std::string_view id_of(TrapKind kind) {
    return kind_names.at(static_cast<std::size_t>(kind)).first;
}

std::string_view words_for(TrapKind kind) {
    return kind_names.at(static_cast<std::size_t>(kind)).second;
}

TrapKey Trap::key() const {
    return {hash64(pattern) + static_cast<std::uint64_t>(kind)};
}

bool Trap::has_shape(std::string_view shape) const {
    return std::ranges::find(shapes, shape) != shapes.end();
}

const sql::Table<Trap> traps_table("traps", [](sql::Columns& column, Trap& trap) {
    column("kind", trap.kind);
    column("pattern", trap.pattern);
    column("example", trap.example);
    column("strikes", trap.strikes);
    column.lines("shapes", trap.shapes);
});

std::vector<Trap> load_traps(sql::Database& database) {
    std::vector<Trap> traps;
    for (auto rows = database.query(traps_table.fill("SELECT site, {columns} FROM traps"));
         rows.next();) {
        traps.emplace_back(traps_table.read(rows, 1)).site = rows.get<SiteId>(0);
    }
    return traps;
}

std::vector<Trap> load_traps_of(sql::Connection& database, SiteKey site) {
    return traps_table.all(database, "SELECT {columns} FROM amble.traps WHERE site = $1", site);
}

void save_trap(sql::Database& database, const Trap& trap) {
    traps_table.write(
        database, "INSERT OR REPLACE INTO traps (key, site, {columns}) VALUES ($1, $2, {values})",
        trap, trap.key(), trap.site);
}

void delete_trap(sql::Database& database, TrapKey key) {
    database.run("DELETE FROM traps WHERE key = ?", key);
}

}  // namespace amble::traps
