#pragma once

#include <map>

#include "engine/store/policy_snapshots.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/restrictions.hpp"
#include "engine/store/site_keys.hpp"

// What a job recorded of its own conduct. In a cluster, a run is a worker, and goes by its number.
namespace amble {

struct LoggedRequest {
    RequestId id;
    RunId run;
    std::string purpose;
    std::string method;
    std::string url;
    std::string referrer;
    std::string address;
    Time started_at;
    Time ended_at;
    std::optional<int> status;
    std::string error;
    std::optional<Duration> retry_after;
    Bytes bytes;
    bool named = false;
    int lanes = 1;
    bool excused = false;
    /// Of the cluster's worker that sent it.
    std::optional<Time> lease_end;

    /// "https://example.com:8443", "example.com" and "/path?query".
    std::string_view origin() const;
    std::string_view host() const { return host_in(url); }
    std::string_view target() const { return std::string_view(url).substr(origin().size()); }

    bool is_late() const { return lease_end && started_at > *lease_end; }
    /// A worker that was frozen notes a request's end only when it wakes. The site's next owner
    /// rightly counts from the end of the lease.
    Time counted_end() const {
        return lease_end && !is_late() ? std::min(ended_at, *lease_end) : ended_at;
    }
    bool reads_robots() const { return purpose == "robots"; }
    /// A 429 or 503.
    bool was_told_to_slow_down() const { return status == 429 || status == 503; }
    /// "200", or why there was no answer.
    std::string outcome() const;
};

/// One reading of an origin's robots.txt.
struct LoggedReading {
    RunId run;
    /// It is in force for the requests after this one.
    RequestId last_sent;
    std::string origin;
    Time read_at;
    std::string failure;
    bool whole_name = false;
    std::optional<std::string> replacement;
    /// These are of the request that ended it, if that is still in the log.
    bool has_request = false;
    std::optional<int> status;
    bool is_archived = false;
    /// A workspace has the place of its WARC record, and a cluster the record itself.
    std::optional<ArchivePlace> place;
    std::string record;

    /// It gave neither a file, nor the answer that there is none.
    bool has_failed() const {
        return !failure.empty() || (has_request && (!status || status == 429 || status >= 500));
    }
};

struct LoggedRun {
    RunId id;
    Time started_at;
    /// As given: "name=value", a line each.
    std::string settings;
    /// Nothing if none was recorded.
    std::optional<PerSite<PolicySnapshot>> snapshots;

    /// Only a cluster's runs overlap in time, and only they have these.
    struct Worker {
        /// The runs of one workspace have the same restrictions.
        std::int64_t workspace = 0;
        /// Nothing unless it ended in good order.
        std::optional<Time> left_at;
    };
    std::optional<Worker> worker;
};

/// Methods throw `Failure`.
class LogReader {
public:
    using RequestVisitor = std::function<void(const LoggedRequest&)>;
    using ReadingVisitor = std::function<void(const LoggedReading&)>;

    /// A cluster's connection must be in a transaction. With `sites`, its log has only what was
    /// sent to those.
    explicit LogReader(sql::Connection& database, std::optional<SiteKeys> sites = {})
        : database_(database), sites_(std::move(sites)) {}

    /// The requests in the order sent, each after the readings that came before it. The visitors
    /// may call `run` and `restrictions`.
    void replay(const ReadingVisitor& on_reading, const RequestVisitor& on_request);
    /// The requests whose URL holds `text`, or whose address it is, in the order sent.
    void each_request_with(std::string_view text, const RequestVisitor& visit);
    /// A cluster needs a pass over its log for each, unless `prefetch` has had it.
    LoggedRequest request(RequestId id);
    void prefetch(const std::vector<RequestId>& ids);
    /// Of the first request for the URL.
    std::string first_referrer(std::string_view url);
    /// Oldest first.
    std::vector<LoggedReading> readings_of(std::string_view origin);
    LoggedRun run(RunId id);
    /// The last to start by then, or else the first.
    LoggedRun run_at(Time time);
    /// Those that can have bound the run.
    std::vector<Restriction> restrictions(const LoggedRun& run);
    std::int64_t site_count();
    Time pruned_before();

private:
    sql::Connection& database_;
    std::optional<SiteKeys> sites_;
    std::map<RequestId, LoggedRequest> prefetched_;
};

}  // namespace amble
