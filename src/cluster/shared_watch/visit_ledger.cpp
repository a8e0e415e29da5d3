#include "cluster/shared_watch/visit_ledger.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "cluster/schema/job.hpp"
#include "jobs/watch/outbox.hpp"
#include "jobs/watch/ranking.hpp"

namespace amble::cluster {
namespace {

using watch::VisitState;

void copy_visits(pg::Connection& connection, sql::Database& database, VisitId first) {
    database.run("DELETE FROM visits WHERE id >= ?", first);
    watch::visits_table.each(
        connection, "SELECT {columns} FROM amble.visits WHERE id >= $1",
        [&](const watch::VisitRow& visit) { watch::save_visit(database, visit); }, first);
}

void copy_changes(pg::Connection& connection, sql::Database& database, VisitId first) {
    database.run("DELETE FROM changes WHERE visit >= ?", first);
    const auto take = [&](const sql::Row& from) {
        const watch::ChangeRow row = watch::changes_table.read(from, 1);
        watch::changes_table.write(
            database,
            "INSERT OR REPLACE INTO changes (id, page, {columns}) VALUES ($1, $2, {values})", row,
            from.get<watch::ChangeId>(0), key_of(row.change.url));
    };
    connection.each_row(
        watch::changes_table.fill("SELECT id, {columns} FROM amble.changes WHERE visit >= $1"),
        take, first);
    // So far each has its page's key. A page that this worker never had keeps that.
    database.run(
        "UPDATE changes SET page = watched.id FROM watched WHERE key = page AND visit >= ?", first);
}

void copy_problems(pg::Connection& connection, sql::Database& database, VisitId first) {
    database.run("DELETE FROM problems WHERE visit >= ?", first);
    watch::problems_table.each(
        connection,
        "SELECT {columns} FROM amble.problems WHERE visit >= $1 ORDER BY visit, source, number",
        [&](const watch::ProblemRow& row) { watch::problems_table.add(database, row); }, first);
}

std::string as_lines(const std::vector<std::string>& items) {
    return fmt::format("{}", fmt::join(items, "\n"));
}

StringMap<VisitCounts> counts_by_site(pg::Connection& connection, VisitId visit) {
    StringMap<VisitCounts> sites;
    connection.each_row(
        "SELECT source, listed, fetched, unchanged FROM amble.reports WHERE visit = $1",
        [&](const sql::Row& row) {
            VisitCounts& counts = sites[row.get<std::string>(0)];
            row.read_from(1, counts.listed, counts.fetched, counts.unchanged);
        },
        visit);
    return sites;
}

/// Fills in the visit from its sources' reports. True if no site could be watched.
bool add_up(pg::Connection& connection, watch::VisitRow& visit, bool is_complete) {
    Digest& digest = visit.digest;
    pg::Rows sums = connection.query(
        "SELECT sum(listed)::bigint, sum(fetched)::bigint, sum(unchanged)::bigint, "
        "bool_or(was_watched), bool_and(is_baseline), bool_or(is_at_page_limit), clock_timestamp() "
        "FROM amble.reports WHERE visit = $1",
        digest.visit);
    sums.next();
    bool any_was_watched = false;
    bool is_at_page_limit = false;
    sums.read(digest.counts.listed, digest.counts.fetched, digest.counts.unchanged, any_was_watched,
              digest.baseline, is_at_page_limit, digest.ended_at);
    const bool has_failed = is_complete && !any_was_watched && !digest.problems.empty();
    digest.baseline = digest.baseline && !has_failed;
    const VisitState when_complete =
        is_at_page_limit ? VisitState::at_page_limit : VisitState::done;
    visit.state = is_complete ? when_complete : VisitState::out_of_time;
    return has_failed;
}

}  // namespace

void post_messages(pg::Connection& connection, sql::Database& database) {
    watch::outbox_table.each(
        database, "SELECT {columns} FROM outbox ORDER BY id",
        [&](const Message& message) { watch::outbox_table.add(connection, message); });
}

SharedVisit latest_visit(pg::Connection& connection) {
    SharedVisit visit;
    pg::Rows row = connection.query(
        "SELECT id, state, clock_timestamp() - ended_at, has_failed, sites FROM amble.visits "
        "ORDER BY id DESC LIMIT 1");
    if (row.next()) {
        row.read(visit.id, visit.state, visit.age, visit.has_failed);
        for (const std::string_view site : split(row.get<std::string_view>(4), "\n")) {
            visit.sites.emplace_back(site);
        }
    }
    return visit;
}

void save_plan(pg::Connection& connection, VisitId visit, const watch::VisitPlan& plan) {
    connection.query("UPDATE amble.visits SET sites = $2, extra_sites = $3 WHERE id = $1", visit,
                     as_lines(plan.sites), as_lines(plan.extra_sites));
}

void copy_history(pg::Connection& connection, Workspace& workspace) {
    const auto first = workspace.fact<VisitId>(copied_from_fact);
    const SharedVisit latest = latest_visit(connection);
    copy_visits(connection, workspace.database(), first);
    copy_changes(connection, workspace.database(), first);
    copy_problems(connection, workspace.database(), first);
    workspace.set_fact(copied_from_fact, latest.id);
    // It gives all workers the same minute of the night, and their feeds the same ids.
    workspace.set_fact("seed", load_job(connection).value().id);
}

bool close_visit(pg::Connection& connection, Workspace& workspace,
                 const watch::WatchSettings& settings, const watch::VisitPlan& plan, VisitId id,
                 bool is_complete) {
    sql::Database& database = workspace.database();
    copy_history(connection, workspace);
    watch::VisitRow visit = watch::latest_visit(database).value();
    if (visit.digest.visit != id || visit.state != VisitState::running) {
        return false;
    }
    Digest& digest = visit.digest;
    digest.sites = plan.sites;
    digest.problems = watch::load_problems(database, id);
    const bool has_failed = add_up(connection, visit, is_complete);

    database.run("DELETE FROM outbox");
    const StringMap<VisitCounts> counts = counts_by_site(connection, id);
    const std::vector<watch::Reranked> ranks = watch::rank_changes(database, id, counts);
    watch::post_digest(database, settings, visit, counts);

    connection.run_script("BEGIN");
    const bool is_first = connection.value<bool>(
        "UPDATE amble.visits SET (ended_at, state, sites, baseline, listed, fetched, unchanged, "
        "told_change, has_failed, channels) = ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11) "
        "WHERE id = $1 AND state = 0 RETURNING true",
        id, digest.ended_at, visit.state, as_lines(digest.sites), digest.baseline,
        digest.counts.listed, digest.counts.fetched, digest.counts.unchanged, visit.told_change,
        has_failed, as_lines(visit.channels));
    if (is_first) {
        watch::save_ranks(connection, ranks);
        post_messages(connection, database);
    }
    connection.run_script("COMMIT");
    database.run("DELETE FROM outbox");
    return is_first;
}

void deliver_messages(pg::Connection& connection, Workspace& workspace,
                      const std::function<void()>& deliver) {
    sql::Database& database = workspace.database();
    database.run("DELETE FROM outbox");
    std::vector<std::int64_t> ids;
    connection.each_row(
        watch::outbox_table.fill("SELECT id, {columns} FROM amble.outbox"),
        [&](const sql::Row& row) {
            watch::outbox_table.write(
                database, "INSERT INTO outbox (id, {columns}) VALUES ($1, {values})",
                watch::outbox_table.read(row, 1), ids.emplace_back(row.get<std::int64_t>(0)));
        });
    deliver();
    std::erase_if(ids, [&](std::int64_t id) {
        const auto kept =
            watch::outbox_table.find(database, "SELECT {columns} FROM outbox WHERE id = $1", id);
        if (kept) {
            connection.query(
                "UPDATE amble.outbox SET (only_to, not_before, rejections) = ($2, $3, $4) WHERE id "
                "= $1",
                id, as_lines(kept->only_to), kept->not_before, kept->rejections);
        }
        return kept.has_value();
    });
    database.run("DELETE FROM outbox");
    connection.query("DELETE FROM amble.outbox WHERE id = ANY ($1::bigint[])", ids);
}

}  // namespace amble::cluster
