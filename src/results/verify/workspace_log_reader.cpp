#include "results/verify/workspace_log_reader.hpp"

namespace amble::verify {
namespace {

// Statements must be literals, so what they share is a macro.
#define AMBLE_REQUESTS                                                                        \
    "SELECT id, run, purpose, method, url, referrer, address, started_at, ended_at, status, " \
    "error, retry_after, bytes, named, lanes FROM requests "
#define AMBLE_READINGS                                                                  \
    "SELECT robots.run, last_sent, origin, read_at, failure, name_match, replacement, " \
    "requests.id IS NOT NULL, status, archive, offset, size FROM robots "               \
    "LEFT JOIN requests ON requests.id = robots.request "

void read_request(const sql::Query& row, LoggedRequest& request) {
    row.read(request.id, request.run, request.purpose, request.method, request.url,
             request.referrer, request.address, request.started_at, request.ended_at,
             request.status, request.error, request.retry_after, request.bytes, request.named,
             request.lanes);
}

std::optional<LoggedReading> next_reading(sql::Query& rows) {
    if (!rows.next()) {
        return std::nullopt;
    }
    LoggedReading reading{.place = archive_place_at(rows, 9)};
    rows.read(reading.run, reading.last_sent, reading.origin, reading.read_at, reading.failure,
              reading.whole_name, reading.replacement, reading.has_request, reading.status);
    reading.is_archived = reading.place.has_value();
    return reading;
}

}  // namespace

void WorkspaceLogReader::replay(const ReadingVisitor& on_reading,
                                const RequestVisitor& on_request) {
    auto readings = workspace_.database().query(AMBLE_READINGS "ORDER BY robots.rowid");
    auto requests = workspace_.database().query(AMBLE_REQUESTS "ORDER BY id");
    std::optional<LoggedReading> reading = next_reading(readings);
    for (LoggedRequest request; requests.next();) {
        read_request(requests, request);
        // After a crash, ids that were given out and never committed are given out again.
        while (reading &&
               std::tie(reading->run, reading->last_sent) < std::tie(request.run, request.id)) {
            on_reading(*reading);
            reading = next_reading(readings);
        }
        on_request(request);
    }
}

void WorkspaceLogReader::each_request_with(std::string_view text, const RequestVisitor& visit) {
    auto rows = workspace_.database().query(
        AMBLE_REQUESTS "WHERE instr(url, ?1) OR address = trim(?1, '[]') ORDER BY id", text);
    for (LoggedRequest request; rows.next();) {
        read_request(rows, request);
        visit(request);
    }
}

LoggedRequest WorkspaceLogReader::request(RequestId id) {
    LoggedRequest request;
    if (auto row = workspace_.database().query(AMBLE_REQUESTS "WHERE id = ?", id); row.next()) {
        read_request(row, request);
    }
    return request;
}

std::vector<LoggedReading> WorkspaceLogReader::readings_of(std::string_view origin) {
    auto rows = workspace_.database().query(AMBLE_READINGS "WHERE origin = ? ORDER BY robots.rowid",
                                            origin);
    std::vector<LoggedReading> readings;
    while (auto reading = next_reading(rows)) {
        readings.push_back(std::move(*reading));
    }
    return readings;
}

LoggedRun WorkspaceLogReader::run(RunId id) {
    sql::Database& database = workspace_.database();
    LoggedRun run{.id = id, .snapshots = load_policy_snapshots(database, id)};
    if (auto row = database.query("SELECT started_at, settings FROM runs WHERE id = ?", id);
        row.next()) {
        row.read(run.started_at, run.settings);
    }
    return run;
}

LoggedRun WorkspaceLogReader::run_at(Time time) {
    return run(workspace_.database().value<RunId>(
        "SELECT coalesce((SELECT max(id) FROM runs WHERE started_at <= ?), min(id)) FROM runs",
        time));
}

std::vector<Restriction> WorkspaceLogReader::restrictions(const LoggedRun& /*run*/) {
    return load_restrictions(workspace_.database());
}

std::int64_t WorkspaceLogReader::site_count() {
    return workspace_.database().value<std::int64_t>("SELECT count(*) FROM sites");
}

Time WorkspaceLogReader::pruned_before() {
    return workspace_.fact<Time>("pruned_before");
}

std::optional<warc::StoredResponse> WorkspaceLogReader::response_of(const LoggedReading& reading) {
    if (!reading.place) {
        return std::nullopt;
    }
    auto response = workspace_.archives().read(*reading.place);
    return response ? std::optional(std::move(*response)) : std::nullopt;
}

#undef AMBLE_REQUESTS
#undef AMBLE_READINGS

}  // namespace amble::verify
