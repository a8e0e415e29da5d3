#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"
#include "engine/store/policy_snapshots.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/restrictions.hpp"
#include "results/verify/robots_file.hpp"

// What a job recorded of its conduct.
namespace amble::verify {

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
    /// Of the cluster's worker that sent it, whose number is `run`.
    std::optional<Time> lease_end;

    /// "https://example.com:8443", "example.com" and "/path?query".
    std::string_view origin() const;
    std::string_view host() const;
    std::string_view target() const;

    bool is_late() const { return lease_end && started_at > *lease_end; }
    /// A worker that was frozen notes a request's end when it wakes. The site's next holder rightly
    /// counts from the end of the lease.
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

    /// Neither a file, nor the answer that there is none.
    bool has_failed() const;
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
        /// The runs of one workspace have the same restraints.
        std::int64_t workspace = 0;
        /// Nothing unless it ended in good order.
        std::optional<Time> left_at;
    };
    std::optional<Worker> worker;
};

/// The host of an origin or a URL in its normal form.
std::string_view host_in(std::string_view url);

/// Methods throw `Failure`.
class RequestLogReader {
public:
    using RequestVisitor = std::function<void(const LoggedRequest&)>;
    using ReadingVisitor = std::function<void(const LoggedReading&)>;

    virtual ~RequestLogReader() = default;

    /// The requests in the order sent, each after the readings that came before it. The visitors
    /// may call `run`, `restraints` and `rules_of`.
    virtual void replay(const ReadingVisitor& on_reading, const RequestVisitor& on_request) = 0;
    /// The requests whose URL holds `text`, or whose address it is, in the order sent.
    virtual void each_request_with(std::string_view text, const RequestVisitor& visit) = 0;
    virtual LoggedRequest request(RequestId id) = 0;
    /// Oldest first.
    virtual std::vector<LoggedReading> readings_of(std::string_view origin) = 0;
    virtual LoggedRun run(RunId id) = 0;
    /// The last to start by then, or else the first.
    virtual LoggedRun run_at(Time time) = 0;
    /// Those that can have bound the run.
    virtual std::vector<Restriction> restrictions(const LoggedRun& run) = 0;
    virtual std::int64_t site_count() = 0;
    virtual Time pruned_before() = 0;

    /// What a reading that did not fail says to `token`. Null if the file is no longer archived.
    std::shared_ptr<const RobotsFile> rules_of(const LoggedReading& reading, std::string_view token,
                                               bool whole_name);

private:
    virtual std::optional<warc::StoredResponse> response_of(const LoggedReading& reading) = 0;
    std::optional<std::string> text_of(const LoggedReading& reading);

    /// Many sites have the same file, and most days a site has yesterday's.
    std::unordered_map<std::uint64_t, std::weak_ptr<const RobotsFile>> parsed_;
};

}  // namespace amble::verify
