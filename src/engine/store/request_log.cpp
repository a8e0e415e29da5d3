#include "engine/store/request_log.hpp"

#include <algorithm>

#include "base/version.hpp"

namespace amble {

const sql::Table<RequestRow> requests_table("requests", [](sql::Columns& column, RequestRow& row) {
    describe_request(column, row);
    if (column.in_cluster()) {
        column.read_only("run", row.run);
        column.read_only("machine", row.machine);
    } else {
        column("run", row.run);
        column("site", row.site);
        column.group(row.place, describe_place);
    }
});

const sql::Table<RobotsRow> robots_table("robots", [](sql::Columns& column, RobotsRow& reading) {
    column("origin", reading.origin);
    column("read_at", reading.read_at);
    column("request", reading.request);
    column("failure", reading.failure, sql::Text::null_if_empty);
    column("name_match", reading.name_match);
    column("replacement", reading.replacement, sql::Text::raw);
    column("last_sent", reading.last_sent);
    if (!column.in_cluster()) {
        column("run", reading.run);
    }
});

const sql::Table<RunRow> runs_table("runs", [](sql::Columns& column, RunRow& run) {
    column("id", run.id);
    column("version", run.version);
    column("settings", run.settings);
    column("started_at", run.started_at);
    column("ended_at", run.ended_at);
});

RunRow latest_run(sql::Database& database) {
    return runs_table.find(database, "SELECT {columns} FROM runs ORDER BY id DESC LIMIT 1")
        .value_or(RunRow());
}

void delete_run(sql::Database& database, RunId run) {
    database.run("DELETE FROM runs WHERE id = ?", run);
    database.run("DELETE FROM promises WHERE run = ?", run);
}

RequestLog::RequestLog(Workspace& workspace, std::string_view settings, Time now)
    : database_(workspace.database()),
      last_id_(database_.value<RequestId>("SELECT max(id) FROM requests")) {
    const RunRow last = latest_run(database_);
    if (last.id != RunId() && !last.ended_at) {
        workspace.set_fact("crash_noticed_at", now);
    }
    crash_noticed_at_ = workspace.fact<Time>("crash_noticed_at");
    quiet_since_ = std::min(std::max(crash_noticed_at_, last.ended_at.value_or(Time())), now);
    run_ = {last.id.value + 1};
    runs_table.add(database_, {run_, std::string(version()), std::string(settings), now});
}

void RequestLog::add(RequestRow request) {
    request.run = run_;
    requests_table.add(database_, request);
}

void RequestLog::add_robots(RobotsRow reading) {
    reading.run = run_;
    reading.last_sent = last_id_;
    robots_table.add(database_, reading);
}

void RequestLog::end_run(Time now) {
    database_.run("UPDATE runs SET ended_at = ? WHERE id = ?", now, run_);
}

void RequestLog::each_recent(Time since, const std::function<void(SiteId, Time, Bytes)>& visit) {
    // Rows are in the order sent, so a long log is read only from an hour before `since`.
    const auto too_old = database_.value<RequestId>(
        "SELECT id FROM requests WHERE started_at < ? ORDER BY id DESC LIMIT 1", since - 1h);
    auto rows = database_.query(
        "SELECT site, ended_at, bytes FROM requests WHERE id > ? AND ended_at > ? ORDER BY "
        "ended_at",
        too_old, since);
    while (rows.next()) {
        visit(rows.get<SiteId>(0), rows.get<Time>(1), rows.get<Bytes>(2));
    }
}

std::string latest_settings(sql::Database& database) {
    return latest_run(database).settings;
}

void each_request(sql::Connection& database, const std::function<void(const RequestRow&)>& visit) {
    requests_table.each(
        database,
        {"SELECT {columns} FROM requests ORDER BY id",
         "SELECT {columns} FROM (SELECT r.*, number AS run, machine FROM amble.requests r "
         "  LEFT JOIN amble.workers w ON w.id = worker "
         "  LEFT JOIN amble.workspaces s ON s.id = workspace) sent ORDER BY started_at, run, id"},
        visit);
}

void each_latest_request(sql::Connection& database, Time since, std::int64_t most,
                         const std::function<void(const RequestRow&)>& visit) {
    requests_table.each(
        database,
        {"SELECT {columns} FROM requests WHERE id > (SELECT max(id) FROM requests) - $1 "
         "AND run = (SELECT max(id) FROM runs)",
         "SELECT {columns} FROM amble.requests, (SELECT 0 AS run, NULL AS machine) unasked "
         "WHERE started_at >= $2 ORDER BY started_at DESC LIMIT $1"},
        visit, most, since);
}

std::pair<std::uint64_t, Bytes> request_totals(sql::Database& database) {
    auto row = database.query("SELECT count(*), sum(bytes) FROM requests");
    row.next();
    return {row.get<std::uint64_t>(0), row.get<Bytes>(1)};
}

MeanAnswer mean_answer(sql::Database& database, std::string_view purpose, std::string_view other) {
    MeanAnswer answer;
    auto row = database.query(
        "SELECT count(*), avg(bytes), avg(ended_at - started_at) FROM requests "
        "WHERE purpose IN (?, ?) AND status != 304",
        purpose, other);
    row.next();
    row.read(answer.count, answer.mean_size, answer.mean_time);
    return answer;
}

std::optional<Time> last_request_end(sql::Database& database) {
    return database.value<std::optional<Time>>(
        "SELECT ended_at FROM requests ORDER BY id DESC LIMIT 1");
}

}  // namespace amble
