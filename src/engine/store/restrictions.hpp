#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/store/sqlite.hpp"

// The record of what held the job back, beyond its policy and robots.txt, and when.
namespace amble {

struct Restriction {
    enum class Kind {
        /// Nothing goes to `host` or its subdomains. `text` is the note.
        exclusion,
        /// Only "/" and robots.txt do.
        home_only,
        /// `text` is for `Window::parse`, or empty for always. `host` is empty for the job's own
        /// window, or else names the `[site."HOST"]` table that replaces it, as `PerSite` has it.
        window,
        /// The sites within `host` have at least `gap`.
        slow,
        /// Nothing goes to the sites within `host`.
        skip,
        /// Nothing goes anywhere. `text` says why.
        pause,
        /// What was stored from `host` before `since` is deleted, its robots.txt too. The requests
        /// stay in the log, without their place in an archive.
        purge,
        /// The system's clock was set during the run whose id is `text`. From `since` on, the time
        /// of day was `gap` ahead of that run's log.
        clock,
    };

    Kind kind{};
    std::string host;
    std::string text;
    Duration gap{};
    /// On the request log's clock: it binds the requests that started from `since` on, and before
    /// `until`. One that has no end was still in force when the job last ran.
    Time since;
    std::optional<Time> until;

    bool holds_at(Time time) const { return since <= time && time < until.value_or(Time::max()); }
};

extern const sql::Table<Restriction> restrictions_table;

/// All that were ever in force, oldest first.
std::vector<Restriction> load_restrictions(sql::Database& database);
std::vector<Restriction> restrictions_in_force(sql::Database& database, Restriction::Kind kind);

/// Makes `current` the restrictions of this kind from `now` on. Their own times are not read.
void record_restrictions(sql::Database& database, Restriction::Kind kind,
                         const std::vector<Restriction>& current, Time now);
void add_restriction(sql::Database& database, const Restriction& restriction);

}  // namespace amble
