#include "jobs/crawl/traps/trap.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace amble::traps {
namespace {

constexpr auto kind_names = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"repeating_path", "a repeating path"},
    {"calendar", "an endless calendar"},
    {"facets", "facets, which only recombine"},
    {"near_identical", "a run of near-identical pages"},
    {"identical", "one page under many URLs"},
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

std::vector<Trap> load_traps(sql::Database& database) {
    std::vector<Trap> traps;
    auto rows = database.query("SELECT kind, pattern, site, example, strikes, shapes FROM traps");
    while (rows.next()) {
        Trap& trap = traps.emplace_back();
        std::string_view shapes;
        rows.read(trap.kind, trap.pattern, trap.site, trap.example, trap.strikes, shapes);
        for (const std::string_view shape : split(shapes, "\n")) {
            trap.shapes.emplace_back(shape);
        }
    }
    return traps;
}

void save_trap(sql::Database& database, const Trap& trap) {
    database.run("INSERT OR REPLACE INTO traps VALUES (?, ?, ?, ?, ?, ?, ?)", trap.key(), trap.site,
                 trap.kind, trap.pattern, trap.example, trap.strikes,
                 fmt::format("{}", fmt::join(trap.shapes, "\n")));
}

void delete_trap(sql::Database& database, TrapKey key) {
    database.run("DELETE FROM traps WHERE key = ?", key);
}

}  // namespace amble::traps
