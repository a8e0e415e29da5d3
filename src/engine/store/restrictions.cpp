#include "engine/store/restrictions.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

namespace amble {
namespace {

/// In the order of `Restriction::Kind`.
constexpr std::array<std::string_view, 8> restriction_names = {
    "exclusion", "home-only", "window", "slow", "skip", "pause", "purge", "clock"};

std::string_view name_of_restriction(Restriction::Kind kind) {
    return restriction_names.at(static_cast<std::size_t>(kind));
}

Restriction::Kind restriction_kind_named(std::string_view name) {
    return static_cast<Restriction::Kind>(std::ranges::find(restriction_names, name) -
                                          restriction_names.begin());
}

auto terms_of(const Restriction& restriction) {
    return std::tuple(restriction.host, restriction.text, restriction.gap);
}

}  // namespace

const sql::Table<Restriction> restrictions_table("restraints", [](sql::Columns& column,
                                                                  Restriction& row) {
    column.encoded<std::string_view>("kind", row.kind, name_of_restriction, restriction_kind_named);
    column("host", row.host);
    column("text", row.text);
    column("gap", row.gap);
    column("since", row.since);
    column("until", row.until);
});

std::vector<Restriction> load_restrictions(sql::Database& database) {
    return restrictions_table.all(database, "SELECT {columns} FROM restraints ORDER BY id");
}

std::vector<Restriction> restrictions_in_force(sql::Database& database, Restriction::Kind kind) {
    return restrictions_table.all(
        database, "SELECT {columns} FROM restraints WHERE kind = $1 AND until IS NULL ORDER BY id",
        name_of_restriction(kind));
}

void record_restrictions(sql::Database& database, Restriction::Kind kind,
                         const std::vector<Restriction>& current, Time now) {
    std::set<decltype(terms_of({}))> unrecorded;
    for (const Restriction& restriction : current) {
        unrecorded.insert(terms_of(restriction));
    }
    for (const Restriction& recorded : restrictions_in_force(database, kind)) {
        if (unrecorded.erase(terms_of(recorded)) == 0) {
            database.run(
                "UPDATE restraints SET until = ? "
                "WHERE kind = ? AND host = ? AND text = ? AND gap = ? AND until IS NULL",
                now, name_of_restriction(kind), recorded.host, recorded.text, recorded.gap);
        }
    }
    for (const auto& [host, text, gap] : unrecorded) {
        add_restriction(database, {kind, host, text, gap, now});
    }
}

void add_restriction(sql::Database& database, const Restriction& restriction) {
    restrictions_table.add(database, restriction);
}

}  // namespace amble
