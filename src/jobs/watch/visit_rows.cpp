#include "jobs/watch/visit_rows.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

// A macro, since SQL must be a literal.
#define CHANGE_COLUMNS "visit, kind, detected_at, previous_at, url, title, moved_to, diff"

namespace amble::watch {
namespace {

std::string joined(const std::vector<std::string>& lines) {
    return fmt::format("{}", fmt::join(lines, "\n"));
}

std::vector<std::string> lines_of(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, "\n");
    return {lines.begin(), lines.end()};
}

ChangeKind kind_at(const sql::Query& row) {
    return parse_change_kind(row.get<std::string_view>(1)).value_or(ChangeKind::changed);
}

PageChange change_in(const sql::Query& row) {
    PageChange change{.kind = kind_at(row)};
    VisitId visit;
    std::string_view kind;
    row.read(visit, kind, change.detected_at, change.previous_at, change.url, change.title,
             change.moved_to, change.diff);
    return change;
}

void each_row(sql::Query& rows, const std::function<void(VisitId, const PageChange&)>& visit) {
    while (rows.next()) {
        visit(rows.get<VisitId>(0), change_in(rows));
    }
}

}  // namespace

std::vector<VisitRow> load_visits(sql::Database& database, std::size_t most) {
    std::vector<VisitRow> visits;
    auto rows = database.query(
        "SELECT id, started_at, run_started_at, ended_at, state, sites, baseline, listed, fetched, "
        "unchanged, told_change FROM visits ORDER BY id DESC LIMIT ?",
        most);
    while (rows.next()) {
        VisitRow& visit = visits.emplace_back();
        Digest& digest = visit.digest;
        std::optional<Time> ended_at;
        std::string_view sites;
        rows.read(digest.visit, digest.started_at, visit.run_started_at, ended_at, visit.state,
                  sites, digest.baseline, digest.counts.listed, digest.counts.fetched,
                  digest.counts.unchanged, visit.told_change);
        digest.sites = lines_of(sites);
        digest.ended_at = ended_at.value_or(digest.started_at);
        visit.has_digest = ended_at.has_value();
    }
    return visits;
}

std::optional<VisitRow> latest_visit(sql::Database& database) {
    std::vector<VisitRow> visits = load_visits(database, 1);
    return visits.empty() ? std::nullopt : std::optional(std::move(visits.front()));
}

void save_visit(sql::Database& database, const VisitRow& visit) {
    const Digest& digest = visit.digest;
    database.run("INSERT OR REPLACE INTO visits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 digest.visit, digest.started_at, visit.run_started_at,
                 visit.has_digest ? std::optional(digest.ended_at) : std::nullopt, visit.state,
                 joined(digest.sites), digest.baseline, digest.counts.listed, digest.counts.fetched,
                 digest.counts.unchanged, visit.told_change);
}

void add_change(sql::Database& database, VisitId visit, WatchedId page, const PageChange& change) {
    database.run(
        "INSERT INTO changes (page, " CHANGE_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", page,
        visit, name_of(change.kind), change.detected_at, change.previous_at, change.url,
        sql::or_null(change.title), sql::or_null(change.moved_to), change.diff);
}

ChangeId last_change(sql::Database& database) {
    return database.value<ChangeId>("SELECT max(id) FROM changes");
}

void load_changes(sql::Database& database, Digest& digest, ChangeId after, std::size_t most) {
    digest.changes.clear();
    digest.not_loaded.clear();
    auto rows = database.query("SELECT " CHANGE_COLUMNS
                               " FROM changes WHERE visit = ? AND id > ? ORDER BY id",
                               digest.visit, after);
    while (rows.next()) {
        if (digest.changes.size() < most) {
            digest.changes.push_back(change_in(rows));
        } else {
            ++digest.not_loaded[kind_at(rows)];
        }
    }
}

void each_change(sql::Database& database, VisitId first,
                 const std::function<void(VisitId, const PageChange&)>& visit) {
    auto rows = database.query(
        "SELECT " CHANGE_COLUMNS " FROM changes WHERE visit >= ? ORDER BY visit, id", first);
    each_row(rows, visit);
}

void each_change_of(sql::Database& database, WatchedId page,
                    const std::function<void(VisitId, const PageChange&)>& visit) {
    auto rows =
        database.query("SELECT " CHANGE_COLUMNS " FROM changes WHERE page = ? ORDER BY id", page);
    each_row(rows, visit);
}

void save_problems(sql::Database& database, const Digest& digest) {
    database.run("DELETE FROM problems WHERE visit = ?", digest.visit);
    for (const WatchProblem& problem : digest.problems) {
        database.run("INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?)", digest.visit, problem.site,
                     name_of(problem.kind), problem.count, joined(problem.examples),
                     problem.detail);
    }
}

std::vector<WatchProblem> load_problems(sql::Database& database, VisitId visit) {
    std::vector<WatchProblem> problems;
    auto rows = database.query(
        "SELECT site, kind, count, examples, detail FROM problems WHERE visit = ? ORDER BY rowid",
        visit);
    while (rows.next()) {
        WatchProblem& problem = problems.emplace_back();
        std::string_view kind;
        std::string_view examples;
        rows.read(problem.site, kind, problem.count, examples, problem.detail);
        problem.kind = parse_problem_kind(kind).value_or(ProblemKind::failing);
        problem.examples = lines_of(examples);
    }
    return problems;
}

std::vector<WatchProblem> load_latest_problems(sql::Database& database) {
    return load_problems(
        database, database.value<VisitId>("SELECT max(id) FROM visits WHERE ended_at IS NOT NULL"));
}

VisitHistory load_history(sql::Database& database, std::uint64_t seed) {
    VisitHistory history{.seed = seed};
    std::size_t room = VisitHistory::most_changes;
    for (VisitRow& visit : load_visits(database, VisitHistory::most_visits)) {
        Digest& digest = history.visits.emplace_back(std::move(visit.digest));
        load_changes(database, digest, {}, std::min(room, VisitHistory::most_changes_a_visit));
        room -= digest.changes.size();
        digest.problems = load_problems(database, digest.visit);
    }
    history.earlier_visits =
        database.value<std::uint64_t>("SELECT count(*) FROM visits") - history.visits.size();
    return history;
}

}  // namespace amble::watch
