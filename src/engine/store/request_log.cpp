#include "engine/store/request_log.hpp"

#include <algorithm>

#include "base/version.hpp"

namespace amble {

RequestLog::RequestLog(Workspace& workspace, std::string_view settings, Time now)
    : database_(workspace.database()),
      last_id_(database_.value<RequestId>("SELECT max(id) FROM requests")) {
    if (database_.value<bool>("SELECT ended_at IS NULL FROM runs ORDER BY id DESC LIMIT 1")) {
        workspace.set_fact("crash_noticed_at", now);
    }
    crash_noticed_at_ = workspace.fact<Time>("crash_noticed_at");
    const auto last_end =
        database_.value<Time>("SELECT ended_at FROM runs ORDER BY id DESC LIMIT 1");
    quiet_since_ = std::min(std::max(crash_noticed_at_, last_end), now);
    database_.run("INSERT INTO runs (version, settings, started_at) VALUES (?, ?, ?)", version(),
                  settings, now);
    run_ = {database_.last_row_id()};
}

void RequestLog::add(const RequestRow& request) {
    const PlaceColumns place(request.place);
    database_.run(
        "INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        request.id, run_, request.site, request.purpose, request.method, request.url,
        sql::or_null(request.referrer), sql::or_null(request.address), request.started_at,
        request.ended_at, request.status, sql::or_null(request.error), request.retry_after,
        request.bytes, place.archive, place.offset, place.size, request.named, request.lanes);
}

void RequestLog::add_robots(const RobotsRow& reading) {
    database_.run("INSERT INTO robots VALUES (?, ?, ?, ?, ?, ?, ?, ?)", reading.origin,
                  reading.read_at, reading.request, sql::or_null(reading.failure), run_, last_id_,
                  reading.name_match, reading.replacement);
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
    return database.value<std::string>("SELECT settings FROM runs ORDER BY id DESC LIMIT 1");
}

void each_request(sql::Database& database, const std::function<void(const RequestRow&)>& visit) {
    auto rows = database.query(
        "SELECT id, site, purpose, method, url, referrer, address, started_at, ended_at, status, "
        "error, retry_after, bytes, archive, offset, size FROM requests ORDER BY id");
    for (RequestRow row; rows.next();) {
        rows.read(row.id, row.site, row.purpose, row.method, row.url, row.referrer, row.address,
                  row.started_at, row.ended_at, row.status, row.error, row.retry_after, row.bytes);
        row.place = archive_place_at(rows, 13);
        visit(row);
    }
}

}  // namespace amble
