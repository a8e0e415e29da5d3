#include "engine/store/log_reader.hpp"

#include <fmt/core.h>

// SQL must be a literal, so what statements share is a macro. In a cluster, a request's id has its
// worker's number above its own 40 bits, and $1 is the sites that are read, or NULL for all.
#define CLUSTER_REQUESTS                                                                        \
    "SELECT {columns} FROM (SELECT (number << 40) + r.id AS id, number AS run, site, purpose, " \
    "method, url, referrer, address, r.started_at, r.ended_at, status, error, retry_after, "    \
    "bytes, named, lanes, expires_at, excused "                                                 \
    "FROM amble.requests r JOIN amble.workers w ON w.id = worker"                               \
    ") requests WHERE ($1::bigint[] IS NULL OR site = ANY ($1)) "
#define CLUSTER_READINGS                                                                     \
    "SELECT {columns} FROM (SELECT r.*, number AS run, (number << 40) + last_sent AS after " \
    "FROM amble.robots r JOIN amble.workers w ON w.id = worker) robots "
#define WORKSPACE_READINGS                                                              \
    "SELECT {columns} FROM robots LEFT JOIN (SELECT id, status, archive, offset, size " \
    "FROM requests) ON id = request "

namespace amble {
namespace {

/// A worker that is cut off goes on until its lease ends. One that only cannot read the orders
/// holds back this much later.
constexpr Duration time_to_miss_orders = 15s;
/// The most that a worker's clock may be off from the database's.
constexpr Duration clock_tolerance = 1s;

const sql::Table<LoggedRequest> logged_requests("requests",
                                                [](sql::Columns& column, LoggedRequest& request) {
                                                    describe_request(column, request);
                                                    column("run", request.run);
                                                    if (column.in_cluster()) {
                                                        column("expires_at", request.lease_end);
                                                    }
                                                });

const sql::Table<LoggedReading> logged_readings("robots", [](sql::Columns& column,
                                                             LoggedReading& reading) {
    column("run", reading.run);
    column("origin", reading.origin);
    column("read_at", reading.read_at);
    column("failure", reading.failure);
    column("name_match", reading.whole_name);
    column("replacement", reading.replacement);
    column("status", reading.status);
    if (column.in_cluster()) {
        column("after", reading.last_sent);
        column("request IS NOT NULL", reading.has_request);
        column("is_archived", reading.is_archived);
        column("record", reading.record);
    } else {
        column("last_sent", reading.last_sent);
        column("id IS NOT NULL", reading.has_request);
        column("archive IS NOT NULL", reading.is_archived);
        column.group(reading.place, describe_place);
    }
});

}  // namespace

std::string_view LoggedRequest::origin() const {
    return std::string_view(url).substr(0, url.find('/', url.starts_with("https") ? 8 : 7));
}

std::string LoggedRequest::outcome() const {
    if (!status) {
        return error.empty() ? "no answer" : error;
    }
    return error.empty() ? std::to_string(*status) : fmt::format("{}, {}", *status, error);
}

void LogReader::replay(const ReadingVisitor& on_reading, const RequestVisitor& on_request) {
    const auto readings = database_.cursor(
        logged_readings.fill({WORKSPACE_READINGS "ORDER BY robots.rowid",
                              CLUSTER_READINGS "WHERE $1::bigint[] IS NULL OR site = ANY ($1) "
                                               "ORDER BY read_at, after, id"}),
        sites_);
    const auto requests =
        database_.cursor(logged_requests.fill({"SELECT {columns} FROM requests ORDER BY id",
                                               CLUSTER_REQUESTS "ORDER BY started_at, id"}),
                         sites_);
    const auto next_reading = [&] {
        return readings->next() ? std::optional(logged_readings.read(*readings)) : std::nullopt;
    };
    // Workers' runs overlap, so their times count first. The run counts before the id, since ids
    // that a crash left uncommitted are given out again.
    const bool is_cluster = database_.is_cluster();
    const auto place = [is_cluster](Time time, RunId run, RequestId id) {
        return std::tuple(is_cluster ? time : Time(), run, id);
    };
    std::optional<LoggedReading> reading = next_reading();
    for (LoggedRequest request; requests->next(); on_request(request)) {
        logged_requests.read(*requests, request);
        while (reading && place(reading->read_at, reading->run, reading->last_sent) <
                              place(request.started_at, request.run, request.id)) {
            on_reading(*reading);
            reading = next_reading();
        }
    }
    for (; reading && is_cluster; reading = next_reading()) {
        on_reading(*reading);
    }
}

void LogReader::each_request_with(std::string_view text, const RequestVisitor& visit) {
    logged_requests.each(
        database_,
        {"SELECT {columns} FROM requests WHERE instr(url, $2) OR address = trim($2, '[]') "
         "ORDER BY id",
         CLUSTER_REQUESTS "AND (strpos(url, $2) > 0 OR address = btrim($2, '[]')) "
                          "ORDER BY started_at, id"},
        visit, sites_, text);
}

LoggedRequest LogReader::request(RequestId id) {
    if (const auto known = prefetched_.find(id); known != prefetched_.end()) {
        return known->second;
    }
    return logged_requests
        .find(database_,
              {"SELECT {columns} FROM requests WHERE id = $2", CLUSTER_REQUESTS "AND id = $2"},
              sites_, id)
        .value_or(LoggedRequest());
}

void LogReader::prefetch(const std::vector<RequestId>& ids) {
    if (database_.is_cluster() && !ids.empty()) {
        logged_requests.each(
            database_, CLUSTER_REQUESTS "AND id IN (SELECT unnest($2::bigint[]))",
            [this](const LoggedRequest& request) { prefetched_[request.id] = request; }, sites_,
            ids);
    }
}

std::string LogReader::first_referrer(std::string_view url) {
    return database_.value<std::string>(
        {"SELECT referrer FROM requests WHERE url = $1 ORDER BY id LIMIT 1",
         "SELECT referrer FROM amble.requests WHERE url = $1 AND site = ANY ($2) "
         "ORDER BY started_at LIMIT 1"},
        url, possible_sites(url));
}

std::vector<LoggedReading> LogReader::readings_of(std::string_view origin) {
    return logged_readings.all(database_,
                               {WORKSPACE_READINGS "WHERE origin = $1 ORDER BY robots.rowid",
                                CLUSTER_READINGS "WHERE origin = $1 ORDER BY read_at, id"},
                               origin);
}

LoggedRun LogReader::run(RunId id) {
    LoggedRun run{.id = id, .snapshots = load_policy_snapshots(database_, id)};
    const auto take = [&](const sql::Row& row) {
        row.read(run.started_at, run.settings);
        if (database_.is_cluster()) {
            run.worker = {row.get<std::int64_t>(2), row.get<std::optional<Time>>(3)};
        }
    };
    database_.each_row(
        {"SELECT started_at, settings FROM runs WHERE id = $1",
         "SELECT started_at, settings, workspace, CASE WHEN NOT was_lost THEN ended_at END "
         "FROM amble.workers WHERE number = $1"},
        take, id);
    return run;
}

LoggedRun LogReader::run_at(Time time) {
    // A worker that found the job done has had no time to record its policy.
    return run(database_.value<RunId>(
        {"SELECT coalesce((SELECT max(id) FROM runs WHERE started_at <= $1), min(id)) FROM runs",
         "SELECT coalesce(max(number) FILTER (WHERE started_at <= $1 AND id IN "
         "(SELECT worker FROM amble.promises WHERE host = '')), min(number)) FROM amble.workers"},
        time));
}

std::vector<Restriction> LogReader::restrictions(const LoggedRun& run) {
    // A restriction outlasts the worker that recorded it, and a later one of its workspace may end
    // it. The operator's orders count from when every worker must have heard of them.
    return restrictions_table.all(
        database_,
        {"SELECT {columns} FROM restraints ORDER BY id",
         "SELECT {columns} FROM ((SELECT DISTINCT ON (r.id) r.id, {columns} FROM amble.restraints "
         "r "
         "  JOIN amble.workers w ON w.id = worker WHERE workspace = $1 "
         "  ORDER BY r.id, until NULLS LAST) "
         "UNION ALL SELECT NULL, kind, host, '', gap, "
         "  since + (SELECT max(lease) FROM amble.workers) + $2::interval, until - $3::interval "
         "  FROM amble.order_log) all_of_them "
         "WHERE id IS NOT NULL OR until IS NULL OR since < until ORDER BY id, since"},
        run.worker ? run.worker->workspace : 0, time_to_miss_orders, clock_tolerance);
}

std::int64_t LogReader::site_count() {
    return database_.value<std::int64_t>("SELECT count(*) FROM amble.sites");
}

Time LogReader::pruned_before() {
    return database_.value<Time>({"SELECT value FROM facts WHERE name = 'pruned_before'",
                                  "SELECT pruned_before FROM amble.job"});
}

}  // namespace amble

#undef CLUSTER_REQUESTS
#undef CLUSTER_READINGS
#undef WORKSPACE_READINGS
