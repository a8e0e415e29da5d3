#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "engine/store/archives.hpp"
#include "engine/store/workspace.hpp"
#include "formats/robots/rules.hpp"

namespace amble {

/// Numbers requests from 1, in the order sent.
using RequestId = Id<struct RequestTag, std::int64_t>;

struct RequestRow {
    RequestId id;
    SiteId site;
    std::string_view purpose;
    std::string_view method;
    std::string_view url;
    std::string_view referrer;
    std::string_view address;
    Time started_at;
    Time ended_at;
    std::optional<int> status;
    std::string_view error;
    std::optional<Duration> retry_after;
    Bytes bytes;
    std::optional<ArchivePlace> place;
    /// Whether the site had the pace of those that the user named.
    bool named = false;
    /// Of its address.
    int lanes = 1;
    /// It failed through no fault of the site's, and counted as no try.
    bool excused = false;
    /// `RequestLog` sets it. In a cluster it is the worker's number, and `machine` the worker's.
    RunId run;
    std::string_view machine;
};

extern const sql::Table<RequestRow> requests_table;

/// The columns that a request has in both stores, for any struct with the same members.
template <class Request>
void describe_request(sql::Columns& column, Request& request) {
    using enum sql::Text;
    column("id", request.id);
    column("purpose", request.purpose);
    column("method", request.method);
    column("url", request.url);
    column("referrer", request.referrer, null_if_empty);
    column("address", request.address, null_if_empty);
    column("started_at", request.started_at);
    column("ended_at", request.ended_at);
    column("status", request.status);
    column("error", request.error, null_if_empty);
    column("retry_after", request.retry_after);
    column("bytes", request.bytes);
    column("named", request.named);
    column("lanes", request.lanes);
    column("excused", request.excused);
}

/// Rules for an origin came into force, or could not be had.
struct RobotsRow {
    std::string_view origin;
    Time read_at;
    /// The one that ended the reading.
    std::optional<RequestId> request;
    /// Empty if there are rules to go by.
    std::string_view failure;
    robots::NameMatch name_match{};
    /// The text that stands for the site's own file.
    std::optional<std::string_view> replacement;
    /// `RequestLog` sets both. It is in force for the requests of `run` after `last_sent`.
    RunId run;
    RequestId last_sent;
};

extern const sql::Table<RobotsRow> robots_table;

struct RunRow {
    RunId id;
    std::string version;
    /// As `Config::describe` put them.
    std::string settings;
    Time started_at;
    /// Nothing while it runs, and after a crash.
    std::optional<Time> ended_at;
};

extern const sql::Table<RunRow> runs_table;
/// Its id is 0 if there is none.
RunRow latest_run(sql::Database& database);
/// The policy that it recorded goes too.
void delete_run(sql::Database& database, RunId run);

/// The record of one run, and of every request that it makes.
class RequestLog {
public:
    RequestLog(Workspace& workspace, std::string_view settings, Time now);

    /// When the last crash was noticed. Requests just before a crash are in no record, so every
    /// site counts its gap from then.
    Time crash_noticed_at() const { return crash_noticed_at_; }
    /// No earlier run had a request open after this.
    Time quiet_since() const { return quiet_since_; }

    RunId run() const { return run_; }
    RequestId next_id() { return {++last_id_.value}; }
    void add(RequestRow request);
    void add_robots(RobotsRow reading);
    void end_run(Time now);

    /// The requests that ended after `since`, oldest first.
    void each_recent(Time since, const std::function<void(SiteId, Time, Bytes)>& visit);

private:
    sql::Database& database_;
    RunId run_;
    RequestId last_id_;
    Time crash_noticed_at_;
    Time quiet_since_;
};

/// What the latest run was given, as `Config::describe` put it.
std::string latest_settings(sql::Database& database);

/// Reads every request, in the order sent.
void each_request(sql::Connection& database, const std::function<void(const RequestRow&)>& visit);
/// For a chart: the latest `most` of a workspace's latest run, or of a cluster's from `since` on.
void each_latest_request(sql::Connection& database, Time since, std::int64_t most,
                         const std::function<void(const RequestRow&)>& visit);
/// How many there are, and what they received.
std::pair<std::uint64_t, Bytes> request_totals(sql::Database& database);

struct MeanAnswer {
    std::uint64_t count = 0;
    Bytes mean_size;
    Duration mean_time{};
};

/// Of the requests for either purpose. A 304 says nothing of what a first fetch costs.
MeanAnswer mean_answer(sql::Database& database, std::string_view purpose, std::string_view other);
/// When the latest request ended.
std::optional<Time> last_request_end(sql::Database& database);

}  // namespace amble
