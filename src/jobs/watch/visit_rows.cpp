#include "jobs/watch/visit_rows.hpp"

namespace amble::watch {

void describe_problem_kind(sql::Columns& column, std::string_view name, ProblemKind& kind) {
    column.encoded<std::string_view>(
        name, kind, [](ProblemKind known) { return name_of(known); },
        [](std::string_view text) {
            return parse_problem_kind(text).value_or(ProblemKind::failing);
        });
}

const sql::Table<VisitRow> visits_table("visits", [](sql::Columns& column, VisitRow& visit) {
    Digest& digest = visit.digest;
    auto ended_at = visit.has_digest ? std::optional(digest.ended_at) : std::nullopt;
    column("id", digest.visit);
    column("started_at", digest.started_at);
    column("run_started_at", visit.run_started_at);
    column("ended_at", ended_at);
    column("state", visit.state);
    column.lines("sites", digest.sites);
    column("baseline", digest.baseline);
    column("listed", digest.counts.listed);
    column("fetched", digest.counts.fetched);
    column("unchanged", digest.counts.unchanged);
    column("told_change", visit.told_change);
    if (column.is_reading()) {
        visit.has_digest = ended_at.has_value();
        digest.ended_at = ended_at.value_or(digest.started_at);
    }
});

const sql::Table<ChangeRow> changes_table("changes", [](sql::Columns& column, ChangeRow& row) {
    PageChange& change = row.change;
    column("visit", row.visit);
    column("url", change.url);
    column.encoded<std::string_view>(
        "kind", change.kind, [](ChangeKind kind) { return name_of(kind); },
        [](std::string_view name) {
            return parse_change_kind(name).value_or(ChangeKind::changed);
        });
    column("diff", change.diff);
    column("detected_at", change.detected_at);
    column("previous_at", change.previous_at);
    column("title", change.title, sql::Text::null_if_empty);
    column("moved_to", change.moved_to, sql::Text::null_if_empty);
});

const sql::Table<ProblemRow> problems_table("problems", [](sql::Columns& column, ProblemRow& row) {
    WatchProblem& problem = row.problem;
    column("visit", row.visit);
    column(column.in_cluster() ? "source" : "site", problem.site);
    describe_problem_kind(column, "kind", problem.kind);
    column("count", problem.count);
    column.lines("examples", problem.examples);
    column("detail", problem.detail);
});

std::vector<VisitRow> load_visits(sql::Database& database, std::size_t most) {
    return visits_table.all(database, "SELECT {columns} FROM visits ORDER BY id DESC LIMIT $1",
                            most);
}

std::optional<VisitRow> latest_visit(sql::Database& database) {
    std::vector<VisitRow> visits = load_visits(database, 1);
    return visits.empty() ? std::nullopt : std::optional(std::move(visits.front()));
}

void save_visit(sql::Database& database, const VisitRow& visit) {
    visits_table.save(database, visit);
}

void add_change(sql::Database& database, VisitId visit, WatchedId page, const PageChange& change) {
    changes_table.write(database, "INSERT INTO changes (page, {columns}) VALUES ($1, {values})",
                        {visit, change}, page);
}

ChangeId last_change(sql::Database& database) {
    return database.value<ChangeId>("SELECT max(id) FROM changes");
}

void load_changes(sql::Database& database, Digest& digest, ChangeId after, std::size_t most) {
    digest.changes.clear();
    digest.not_loaded.clear();
    const auto take = [&](const ChangeRow& row) {
        if (digest.changes.size() < most) {
            digest.changes.push_back(row.change);
        } else {
            ++digest.not_loaded[row.change.kind];
        }
    };
    changes_table.each(database,
                       "SELECT {columns} FROM changes WHERE visit = $1 AND id > $2 ORDER BY id",
                       take, digest.visit, after);
}

void each_change_row(sql::Connection& database, bool all, const sql::Connection::Visitor& visit) {
    const VisitId first =
        all ? VisitId() : database.value<VisitId>("SELECT max(id) FROM amble.visits");
    database.each_row(
        changes_table.fill(
            "SELECT {columns} FROM amble.changes WHERE visit >= $1 ORDER BY visit, id"),
        visit, first);
}

void each_change_of(sql::Database& database, WatchedId page,
                    const std::function<void(VisitId, const PageChange&)>& visit) {
    changes_table.each(
        database, "SELECT {columns} FROM changes WHERE page = $1 ORDER BY id",
        [&](const ChangeRow& row) { visit(row.visit, row.change); }, page);
}

std::vector<ListedChange> list_changes(sql::Connection& database, const ListRequest& listing) {
    std::vector<ListedChange> changes;
    database.each_row(
        changes_table.fill(
            "SELECT id, has_diff, {columns} FROM (SELECT id, diff != '' AS has_diff, '' AS diff, "
            "visit, url, kind, detected_at, previous_at, title, moved_to FROM amble.changes) "
            "listed "
            "ORDER BY visit DESC, kind != 'changed', id LIMIT $1 OFFSET $2"),
        [&](const sql::Row& row) {
            changes.push_back(
                {row.get<ChangeId>(0), changes_table.read(row, 2).change, row.get<bool>(1)});
        },
        listing.most, listing.offset);
    return changes;
}

std::string load_diff(sql::Connection& database, ChangeId change) {
    return database.value<std::string>("SELECT diff FROM amble.changes WHERE id = $1", change);
}

std::optional<VisitTotals> latest_visit_totals(sql::Connection& database) {
    const auto visit = visits_table.find(
        database,
        "SELECT {columns} FROM amble.visits WHERE ended_at IS NOT NULL ORDER BY id DESC LIMIT 1");
    if (!visit) {
        return std::nullopt;
    }
    const VisitId id = visit->digest.visit;
    VisitTotals totals{
        id, visit->digest.baseline,
        database.value<std::uint64_t>("SELECT count(*) FROM amble.problems WHERE visit = $1", id)};
    database.each_row(
        "SELECT kind, count(*) FROM amble.changes WHERE visit = $1 GROUP BY kind",
        [&](const sql::Row& row) { row.read_from(1, totals.changes[row.get<std::string>(0)]); },
        id);
    return totals;
}

void save_problems(sql::Database& database, const Digest& digest) {
    database.run("DELETE FROM problems WHERE visit = ?", digest.visit);
    for (const WatchProblem& problem : digest.problems) {
        problems_table.add(database, {digest.visit, problem});
    }
}

std::vector<WatchProblem> load_problems(sql::Database& database, VisitId visit) {
    std::vector<WatchProblem> problems;
    problems_table.each(
        database, "SELECT {columns} FROM problems WHERE visit = $1 ORDER BY rowid",
        [&](const ProblemRow& row) { problems.push_back(row.problem); }, visit);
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
