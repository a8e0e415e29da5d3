#include "cluster/read/cluster_log_reader.hpp"

#include "engine/store/stored_terms.hpp"
#include "engine/warc/member_reader.hpp"

// Statements must be literals, so what they share is a macro. Both have the same types, so that
// one statement can give both.
#define SHARED_REQUESTS                                                                    \
    "SELECT w.number, r.id, r.started_at, url, error, status, named, purpose, method, "    \
    "referrer, address, r.ended_at, retry_after, bytes, lanes, NULL::bytea, NULL::bytea, " \
    "false AS is_reading, 0::bigint FROM amble.requests r JOIN amble.workers w ON w.id = worker "
#define SHARED_READINGS                                                                       \
    "SELECT w.number, last_sent, read_at, origin, failure, status, is_archived, NULL, NULL, " \
    "NULL, NULL, NULL, NULL, request, name_match, replacement, record, true, r.id "           \
    "FROM amble.robots r JOIN amble.workers w ON w.id = worker "

namespace amble::cluster {
namespace {

using verify::LoggedReading;
using verify::LoggedRequest;
using verify::LoggedRun;

constexpr int is_reading_column = 17;
/// A request's id holds its worker's number above these bits, and its own id there in them.
constexpr int own_id_bits = 40;
/// A worker that is cut off goes on until its lease ends. One that only cannot read the orders
/// holds back this much later.
constexpr Duration time_to_miss_orders = 15s;
/// Between a worker's times and the database's.
constexpr Duration doubt_of_clocks = 1s;

RequestId shared_id(RunId run, RequestId own) {
    return {(run.value << own_id_bits) + own.value};
}

LoggedReading reading_in(const pg::Rows& row) {
    LoggedReading reading{.has_request = !row.is_null(13)};
    row.read(reading.run, reading.last_sent, reading.read_at, reading.origin, reading.failure,
             reading.status, reading.is_archived);
    row.read_from(14, reading.whole_name, reading.replacement, reading.record);
    reading.last_sent = shared_id(reading.run, reading.last_sent);
    return reading;
}

}  // namespace

ClusterLogReader::ClusterLogReader(Snapshot& snapshot, std::optional<std::vector<SiteKey>> sites)
    : connection_(snapshot.connection()),
      is_whole_(!sites),
      sites_(std::move(sites).value_or(std::vector<SiteKey>())) {
    // The connection is busy during a replay.
    load_workers();
    load_policy_snapshots();
    load_restrictions();
    load_orders();
}

void ClusterLogReader::load_workers() {
    connection_.each_row(
        "SELECT number, id, expires_at, started_at, settings, workspace, "
        "CASE WHEN NOT was_lost THEN ended_at END FROM amble.workers",
        [this](const pg::Rows& row) {
            Worker& worker = workers_[row.get<RunId>(0)];
            LoggedRun& run = worker.run;
            run.worker = LoggedRun::Worker{};
            row.read(run.id, worker.id, worker.lease_end, run.started_at, run.settings,
                     run.worker->workspace, run.worker->left_at);
        });
}

void ClusterLogReader::load_policy_snapshots() {
    connection_.each_row(
        "SELECT number, host, name, user_agent, contact, named_policy, others_policy "
        "FROM amble.promises JOIN amble.workers ON id = worker ORDER BY host != ''",
        [this](const pg::Rows& row) {
            auto& snapshots = workers_.at(row.get<RunId>(0)).run.snapshots;
            std::string host;
            PolicySnapshot snapshot{.named_policy = policy_from(row.get<std::string_view>(5)),
                                    .others_policy = policy_from(row.get<std::string_view>(6))};
            row.read_from(1, host, snapshot.name, snapshot.user_agent, snapshot.contact);
            if (host.empty()) {
                snapshots = {std::move(snapshot)};
            } else if (snapshots) {
                snapshots->by_host.emplace(std::move(host), std::move(snapshot));
            }
        });
}

/// A restraint outlasts the run that recorded it, and a later run of its workspace may end it.
void ClusterLogReader::load_restrictions() {
    connection_.each_row(
        "SELECT DISTINCT ON (workspace, r.id) workspace, kind, host, text, gap, since, until "
        "FROM amble.restraints r JOIN amble.workers w ON w.id = worker "
        "ORDER BY workspace, r.id, until NULLS LAST",
        [this](const pg::Rows& row) {
            Restriction restriction{.kind = restriction_kind_named(row.get<std::string_view>(1))};
            row.read_from(2, restriction.host, restriction.text, restriction.gap, restriction.since,
                          restriction.until);
            restrictions_[row.get<std::int64_t>(0)].push_back(std::move(restriction));
        });
}

void ClusterLogReader::load_orders() {
    connection_.each_row(
        "SELECT kind, host, gap, since + (SELECT max(lease) FROM amble.workers) + $1::interval, "
        "until - $2::interval FROM amble.order_log ORDER BY since",
        [this](const pg::Rows& row) {
            Restriction order{.kind = restriction_kind_named(row.get<std::string_view>(0))};
            row.read_from(1, order.host, order.gap, order.since, order.until);
            if (order.holds_at(order.since)) {
                orders_.push_back(std::move(order));
            }
        },
        time_to_miss_orders, doubt_of_clocks);
}

void ClusterLogReader::read_request(const pg::Rows& row, LoggedRequest& request) const {
    row.read(request.run, request.id, request.started_at, request.url, request.error,
             request.status, request.named, request.purpose, request.method, request.referrer,
             request.address, request.ended_at, request.retry_after, request.bytes, request.lanes);
    request.id = shared_id(request.run, request.id);
    request.lease_end = workers_.at(request.run).lease_end;
}

void ClusterLogReader::replay(const ReadingVisitor& on_reading, const RequestVisitor& on_request) {
    LoggedRequest request;
    connection_.each_row(
        SHARED_REQUESTS "WHERE $1 OR site = ANY ($2) UNION ALL " SHARED_READINGS
                        "WHERE $1 OR site = ANY ($2) ORDER BY 3, 1, 2, 18, 19",
        [&](const pg::Rows& row) {
            if (row.get<bool>(is_reading_column)) {
                on_reading(reading_in(row));
            } else {
                read_request(row, request);
                on_request(request);
            }
        },
        is_whole_, sites_);
}

void ClusterLogReader::each_request_with(std::string_view text, const RequestVisitor& visit) {
    LoggedRequest request;
    connection_.each_row(
        SHARED_REQUESTS
        "WHERE ($1 OR site = ANY ($2)) AND (strpos(url, $3) > 0 OR address = btrim($3, '[]')) "
        "ORDER BY 3, 1, 2",
        [&](const pg::Rows& row) {
            read_request(row, request);
            visit(request);
        },
        is_whole_, sites_, text);
}

void ClusterLogReader::fetch_listed(const verify::Findings& findings) {
    std::vector<WorkerId> senders;
    std::vector<std::int64_t> own_ids;
    const auto want = [&](RequestId id) {
        senders.push_back(workers_.at({id.value >> own_id_bits}).id);
        own_ids.push_back(id.value % (std::int64_t{1} << own_id_bits));
    };
    for (const verify::Breaches& breaches : findings.by_pledge) {
        for (const verify::Breach& breach : breaches.listed) {
            want(breach.request);
            want(breach.earlier.value_or(breach.request));
        }
    }
    if (senders.empty()) {
        return;
    }
    connection_.each_row(
        SHARED_REQUESTS
        "WHERE ($1 OR site = ANY ($2)) "
        "AND (worker, r.id) IN (SELECT * FROM unnest($3::bigint[], $4::bigint[]))",
        [this](const pg::Rows& row) {
            LoggedRequest request;
            read_request(row, request);
            listed_[request.id] = request;
        },
        is_whole_, sites_, senders, own_ids);
}

LoggedRequest ClusterLogReader::request(RequestId id) {
    return listed_.at(id);
}

std::vector<LoggedReading> ClusterLogReader::readings_of(std::string_view origin) {
    std::vector<LoggedReading> readings;
    connection_.each_row(
        SHARED_READINGS "WHERE origin = $1 ORDER BY read_at, r.id",
        [&](const pg::Rows& row) { readings.push_back(reading_in(row)); }, origin);
    return readings;
}

LoggedRun ClusterLogReader::run(RunId id) {
    const auto found = workers_.find(id);
    return found == workers_.end() ? LoggedRun{.id = id} : found->second.run;
}

LoggedRun ClusterLogReader::run_at(Time time) {
    RunId last = workers_.empty() ? RunId() : workers_.begin()->first;
    for (const auto& [number, worker] : workers_) {
        // One that found the job done has had no time to record its terms.
        last = worker.run.started_at <= time && worker.run.snapshots ? number : last;
    }
    return run(last);
}

std::vector<Restriction> ClusterLogReader::restrictions(const LoggedRun& run) {
    std::vector<Restriction> all = restrictions_[run.worker ? run.worker->workspace : 0];
    all.insert(all.end(), orders_.begin(), orders_.end());
    return all;
}

std::int64_t ClusterLogReader::site_count() {
    return connection_.value<std::int64_t>("SELECT count(*) FROM amble.sites");
}

Time ClusterLogReader::pruned_before() {
    return connection_.value<Time>("SELECT pruned_before FROM amble.job");
}

std::optional<warc::StoredResponse> ClusterLogReader::response_of(const LoggedReading& reading) {
    return warc::response_in(reading.record);
}

}  // namespace amble::cluster

#undef SHARED_REQUESTS
#undef SHARED_READINGS
