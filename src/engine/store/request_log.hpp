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
};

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
};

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
    void add(const RequestRow& request);
    void add_robots(const RobotsRow& reading);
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
void each_request(sql::Database& database, const std::function<void(const RequestRow&)>& visit);

}  // namespace amble
