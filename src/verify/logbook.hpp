#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"
#include "store/promises.hpp"
#include "store/request_log.hpp"
#include "verify/robots_file.hpp"

// What a workspace recorded of its conduct.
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

    /// "https://example.com:8443", "example.com" and "/path?query".
    std::string_view origin() const;
    std::string_view host() const;
    std::string_view target() const;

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
    std::optional<ArchivePlace> place;

    /// Neither a file, nor the answer that there is none.
    bool has_failed() const;
};

struct LoggedRun {
    RunId id;
    Time started_at;
    /// As given: "name=value", a line each.
    std::string settings;
    /// Nothing if none was recorded.
    std::optional<PerSite<Promise>> promises;
};

/// The host of an origin or a URL in its normal form.
std::string_view host_in(std::string_view url);

/// Methods throw `Failure`.
class Logbook {
public:
    explicit Logbook(Workspace& workspace) : workspace_(workspace) {}

    using RequestVisitor = std::function<void(const LoggedRequest&)>;

    /// The requests in the order sent, each after the readings that came before it.
    void replay(const std::function<void(const LoggedReading&)>& on_reading,
                const RequestVisitor& on_request);
    /// The requests whose URL holds `text`, or whose address it is, in the order sent.
    void each_request_with(std::string_view text, const RequestVisitor& visit);
    LoggedRequest request(RequestId id);
    /// Oldest first.
    std::vector<LoggedReading> readings_of(std::string_view origin);
    LoggedRun run(RunId id);
    /// The last to start by then, or else the first.
    LoggedRun run_at(Time time);

    /// What a reading that did not fail says to `token`. Null if the file is no longer archived.
    std::shared_ptr<const RobotsFile> rules_of(const LoggedReading& reading, std::string_view token,
                                               bool whole_name);

private:
    std::optional<std::string> text_of(const LoggedReading& reading);

    Workspace& workspace_;
    /// Many sites have the same file, and most days a site has yesterday's.
    std::unordered_map<std::uint64_t, std::weak_ptr<const RobotsFile>> parsed_;
};

}  // namespace amble::verify
