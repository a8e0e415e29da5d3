#include "engine/store/restrictions.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "engine/store/stored_terms.hpp"

namespace amble {
namespace {

/// In the order of `Restriction::Kind`.
constexpr std::array<std::string_view, 7> restriction_names = {
    "exclusion", "home-only", "window", "slow", "skip", "pause", "purge"};

std::string_view name_of_restriction(Restriction::Kind kind) {
    return restriction_names.at(static_cast<std::size_t>(kind));
}

std::vector<Restriction> read_restrictions(sql::Query rows) {
    std::vector<Restriction> restrictions;
    while (rows.next()) {
        std::string_view kind;
        Restriction row;
        rows.read(kind, row.host, row.text, row.gap, row.since, row.until);
        row.kind = restriction_kind_named(kind);
        restrictions.push_back(std::move(row));
    }
    return restrictions;
}

auto terms_of(const Restriction& restriction) {
    return std::tuple(restriction.host, restriction.text, restriction.gap);
}

}  // namespace

Restriction::Kind restriction_kind_named(std::string_view name) {
    return static_cast<Restriction::Kind>(std::ranges::find(restriction_names, name) -
                                          restriction_names.begin());
}

std::vector<Restriction> load_restrictions(sql::Database& database) {
    return read_restrictions(
        database.query("SELECT kind, host, text, gap, since, until FROM restraints ORDER BY id"));
}

std::vector<Restriction> restrictions_in_force(sql::Database& database, Restriction::Kind kind) {
    return read_restrictions(
        database.query("SELECT kind, host, text, gap, since, until FROM restraints "
                       "WHERE kind = ? AND until IS NULL ORDER BY id",
                       name_of_restriction(kind)));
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
    database.run(
        "INSERT INTO restraints (kind, host, text, gap, since, until) VALUES (?, ?, ?, ?, ?, ?)",
        name_of_restriction(restriction.kind), restriction.host, restriction.text, restriction.gap,
        restriction.since, restriction.until);
}

}  // namespace amble
