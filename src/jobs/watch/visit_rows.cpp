#include "jobs/watch/visit_rows.hpp"

#include <algorithm>

#include "base/hash.hpp"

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
    column.lines("extra_sites", visit.extra_sites);
    column.lines("channels", visit.channels);
    if (column.is_reading()) {
        visit.has_digest = ended_at.has_value();
        digest.ended_at = ended_at.value_or(digest.started_at);
    }
});

const sql::Table<ChangeRow> exported_changes("changes", [](sql::Columns& column, ChangeRow& row) {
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
    column.encoded<std::string_view>(
        "weight", change.weight, [](Weight weight) { return name_of(weight); },
        [](std::string_view name) {
            return name == name_of(Weight::minor) ? Weight::minor : Weight::major;
        });
});

const sql::Table<ChangeRow> changes_table("changes", [](sql::Columns& column, ChangeRow& row) {
    exported_changes.describe(column, row);
    column("site", row.change.site);
    column("evidence", row.change.evidence);
    column("dating", row.change.dating);
});

const sql::Table<ProblemRow> problems_table("problems", [](sql::Columns& column, ProblemRow& row) {
    WatchProblem& problem = row.problem;
    column("visit", row.visit);
    column(column.in_cluster() ? "source" : "site", problem.site);
    describe_problem_kind(column, "kind", problem.kind);
    column("count", problem.count);
    column.lines("examples", problem.examples);
    column("detail", problem.detail);
    column("is_silence", problem.is_silence);
});

std::vector<VisitRow> load_visits(sql::Database& database, std::size_t most) {
    return visits_table.all(database, "SELECT {columns} FROM visits ORDER BY id DESC LIMIT $1",
                            most);
}

std::optional<VisitRow> latest_visit(sql::Database& database) {
    std::vector<VisitRow> visits = load_visits(database, 1);
    return visits.empty() ? std::nullopt : std::optional(std::move(visits.front()));
}

void each_visit(sql::Database& database, const std::function<bool(const VisitRow&)>& goes_on) {
    auto rows = database.query(visits_table.fill("SELECT {columns} FROM visits ORDER BY id DESC"));
    while (rows.next() && goes_on(visits_table.read(rows))) {
    }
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

void load_changes(sql::Database& database, Digest& digest, const IsFolded& is_folded,
                  ChangeId after, std::size_t most) {
    digest.changes.clear();
    digest.not_loaded.clear();
    digest.folded_not_loaded = 0;
    const auto take = [&](const ChangeRow& row) {
        const bool folds = is_folded(row.change);
        if (digest.changes.size() < most) {
            digest.changes.emplace_back(row.change).is_folded = folds;
        } else {
            ++(folds ? digest.folded_not_loaded : digest.not_loaded[row.change.kind]);
        }
    };
    for (const Weight weight : {Weight::major, Weight::minor}) {
        changes_table.each(database,
                           "SELECT {columns} FROM changes WHERE visit = $1 AND id > $2 AND weight "
                           "= $3 ORDER BY id",
                           take, digest.visit, after, name_of(weight));
    }
}

void each_change_row(sql::Connection& database, bool all, const sql::Connection::Visitor& visit) {
    const VisitId first =
        all ? VisitId() : database.value<VisitId>("SELECT max(id) FROM amble.visits");
    database.each_row(
        exported_changes.fill(
            "SELECT {columns} FROM amble.changes WHERE visit >= $1 ORDER BY visit, weight, id"),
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
        exported_changes.fill(
            "SELECT id, has_diff, {columns} FROM (SELECT id, diff != '' AS has_diff, '' AS diff, "
            "visit, url, kind, detected_at, previous_at, title, moved_to, weight "
            "FROM amble.changes) listed "
            "ORDER BY visit DESC, weight, kind != 'changed', id LIMIT $1 OFFSET $2"),
        [&](const sql::Row& row) {
            ChangeRow read = exported_changes.read(row, 2);
            changes.push_back(
                {row.get<ChangeId>(0), read.visit, std::move(read.change), row.get<bool>(1)});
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
    problems_table.each(
        database, "SELECT {columns} FROM amble.problems WHERE visit = $1 ORDER BY 2, 3 LIMIT 20",
        [&](const ProblemRow& row) { totals.first_problems.push_back(row.problem); }, id);
    database.each_row(
        "SELECT CASE weight WHEN 'major' THEN kind ELSE weight END, count(*) "
        "FROM amble.changes WHERE visit = $1 GROUP BY 1",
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

std::vector<WatchProblem> load_latest_problems(sql::Database& database,
                                               const std::vector<std::string>& sites) {
    std::vector<WatchProblem> latest;
    StringSet left(sites.begin(), sites.end());
    each_visit(database, [&](const VisitRow& visit) {
        if (visit.has_digest) {
            std::ranges::copy_if(
                load_problems(database, visit.digest.visit), std::back_inserter(latest),
                [&](const WatchProblem& problem) { return left.contains(problem.site); });
            std::ranges::for_each(visit.digest.sites, [&](const auto& site) { left.erase(site); });
        }
        return !left.empty();
    });
    return latest;
}

VisitHistory load_history(sql::Database& database, std::uint64_t seed) {
    constexpr std::size_t most_minor_changes_of_an_old_visit = 200;
    VisitHistory history{.seed = seed};
    std::size_t room = VisitHistory::most_changes;
    const auto is_minor = [](const PageChange& change) { return change.weight == Weight::minor; };
    for (VisitRow& visit : load_visits(database, VisitHistory::most_visits)) {
        Digest& digest = history.visits.emplace_back(std::move(visit.digest));
        load_changes(database, digest, is_minor, {},
                     std::min(room, VisitHistory::most_changes_a_visit));
        // One new menu must not crowd out the major changes of earlier visits.
        const std::size_t most_minor =
            history.visits.size() == 1 ? room : most_minor_changes_of_an_old_visit;
        const auto first_minor = std::ranges::find_if(digest.changes, is_minor);
        const auto minor = static_cast<std::size_t>(digest.changes.end() - first_minor);
        const std::size_t excess = minor - std::min(minor, most_minor);
        digest.changes.resize(digest.changes.size() - excess);
        digest.folded_not_loaded += excess;
        room -= digest.changes.size();
        digest.problems = load_problems(database, digest.visit);
    }
    history.earlier_visits =
        database.value<std::uint64_t>("SELECT count(*) FROM visits") - history.visits.size();
    return history;
}

}  // namespace amble::watch
