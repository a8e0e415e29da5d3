#include "cluster/shared_watch/visit_ledger.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cluster/schema/job.hpp"
#include "jobs/watch/outbox.hpp"

namespace amble::cluster {
namespace {

using watch::VisitState;

void copy_visits(pg::Connection& connection, sql::Database& database, VisitId first) {
    database.run("DELETE FROM visits WHERE id >= ?", first);
    pg::Rows rows = connection.query(
        "SELECT id, started_at, run_started_at, ended_at, state, sites, baseline, listed, fetched, "
        "unchanged, told_change FROM amble.visits WHERE id >= $1",
        first);
    while (rows.next()) {
        const auto number = [&](int column) { return rows.get<std::int64_t>(column); };
        database.run("INSERT INTO visits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", number(0),
                     rows.get<Time>(1), rows.get<Time>(2), rows.get<std::optional<Time>>(3),
                     number(4), rows.get<std::string_view>(5), number(6), number(7), number(8),
                     number(9), number(10));
    }
}

void copy_changes(pg::Connection& connection, sql::Database& database, VisitId first) {
    database.run("DELETE FROM changes WHERE visit >= ?", first);
    connection.each_row(
        "SELECT id, visit, kind, detected_at, previous_at, url, title, moved_to, diff "
        "FROM amble.changes WHERE visit >= $1",
        [&](const pg::Rows& row) {
            const auto text = [&](int column) { return row.get<std::string_view>(column); };
            database.run("INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                         row.get<std::int64_t>(0), row.get<VisitId>(1), key_of(text(5)), text(2),
                         row.get<Time>(3), row.get<std::optional<Time>>(4), text(5),
                         sql::or_null(text(6)), sql::or_null(text(7)), text(8));
        },
        first);
    // So far each has its page's key. A page that this worker never had keeps that.
    database.run(
        "UPDATE changes SET page = watched.id FROM watched WHERE key = page AND visit >= ?", first);
}

void copy_problems(pg::Connection& connection, sql::Database& database, VisitId first) {
    database.run("DELETE FROM problems WHERE visit >= ?", first);
    pg::Rows rows = connection.query(
        "SELECT visit, source, kind, count, examples, detail FROM amble.problems "
        "WHERE visit >= $1 ORDER BY visit, source, number",
        first);
    while (rows.next()) {
        const auto text = [&](int column) { return rows.get<std::string_view>(column); };
        database.run("INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?)", rows.get<VisitId>(0),
                     text(1), text(2), rows.get<std::int64_t>(3), text(4), text(5));
    }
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

void post_messages(pg::Connection& connection, sql::Database& database) {
    auto rows =
        database.query("SELECT message_id, channel, subject, body, html FROM outbox ORDER BY id");
    while (rows.next()) {
        const auto text = [&](int column) { return rows.get<std::string_view>(column); };
        connection.query(
            "INSERT INTO amble.outbox (message_id, channel, subject, body, html) "
            "VALUES ($1, $2, $3, $4, $5)",
            text(0), text(1), pg::Blob{text(2)}, pg::Blob{text(3)}, pg::Blob{text(4)});
    }
}

}  // namespace

SharedVisit latest_visit(pg::Connection& connection) {
    SharedVisit visit;
    pg::Rows row = connection.query(
        "SELECT id, state, clock_timestamp() - ended_at, has_failed FROM amble.visits "
        "ORDER BY id DESC LIMIT 1");
    if (row.next()) {
        row.read(visit.id, visit.state, visit.age, visit.has_failed);
    }
    return visit;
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
                 const watch::WatchSettings& settings, const std::vector<watch::Source>& sources,
                 VisitId id, bool is_complete) {
    sql::Database& database = workspace.database();
    copy_history(connection, workspace);
    watch::VisitRow visit = watch::latest_visit(database).value();
    if (visit.digest.visit != id || visit.state != VisitState::running) {
        return false;
    }
    Digest& digest = visit.digest;
    digest.sites.clear();
    std::ranges::transform(sources, std::back_inserter(digest.sites), &watch::Source::name);
    digest.problems = watch::load_problems(database, id);
    const bool has_failed = add_up(connection, visit, is_complete);

    database.run("DELETE FROM outbox");
    workspace.set_fact(watch::last_posted_fact, connection.value<std::optional<Time>>(
                                                    "SELECT max(posted_at) FROM amble.visits"));
    watch::post_digest(workspace, settings, visit);

    connection.run_script("BEGIN");
    const bool is_first = connection.value<bool>(
        "UPDATE amble.visits SET (ended_at, state, sites, baseline, listed, fetched, unchanged, "
        "told_change, has_failed, posted_at) = ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11) "
        "WHERE id = $1 AND state = 0 RETURNING true",
        id, digest.ended_at, visit.state, fmt::format("{}", fmt::join(digest.sites, "\n")),
        digest.baseline, digest.counts.listed, digest.counts.fetched, digest.counts.unchanged,
        visit.told_change, has_failed, workspace.fact<Time>(watch::last_posted_fact));
    if (is_first) {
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
    pg::Rows rows =
        connection.query("SELECT id, message_id, channel, subject, body, html FROM amble.outbox");
    while (rows.next()) {
        const auto text = [&](int column) { return rows.get<std::string_view>(column); };
        ids.push_back(rows.get<std::int64_t>(0));
        database.run("INSERT INTO outbox VALUES (?, ?, ?, ?, ?, ?)", ids.back(), text(1), text(2),
                     text(3), text(4), text(5));
    }
    deliver();
    std::erase_if(ids, [&](std::int64_t id) {
        return database.value<bool>("SELECT EXISTS (SELECT 1 FROM outbox WHERE id = ?)", id);
    });
    database.run("DELETE FROM outbox");
    connection.query("DELETE FROM amble.outbox WHERE id = ANY ($1::bigint[])", ids);
}

}  // namespace amble::cluster
