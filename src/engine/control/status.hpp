#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "base/time.hpp"

namespace amble::control {

enum class State {
    /// An ordinary gap between two requests counts as running.
    running,
    paused,
    /// For its window, a Retry-After, an hourly cap, the network, or a daemon's next visit.
    waiting,
    /// It ended early. Running the same command resumes it.
    stopped,
    done,
};

/// In the order of `State`.
constexpr std::array<std::string_view, 5> state_names = {"running", "paused", "waiting", "stopped",
                                                         "done"};
std::string_view name_of(State state);

/// "none" is for a request that got no answer.
constexpr std::array<std::string_view, 5> response_classes = {"none", "2xx", "3xx", "4xx", "5xx"};

struct RecentHost {
    std::string host;
    /// Of its latest request.
    Time at;
    std::optional<int> status;
    /// These three describe the host's site.
    std::uint64_t pages = 0;
    std::uint64_t queued = 0;
    Duration gap{};
};

/// What a job is doing, or was doing when it ended.
struct Status {
    /// "crawl", "watch" or "audit".
    std::string job;
    Path workspace;
    State state = State::running;
    /// For people: why it is in that state, or empty.
    std::string reason;
    /// Why a run that came to its end did not do its job, as when no site could be read.
    std::optional<std::string> failure;
    /// Nothing once it has ended.
    std::optional<int> pid;
    Time started_at;
    Time updated_at;
    std::optional<Time> waiting_until;
    /// When `--attended` will pause it.
    std::optional<Time> pauses_at;

    /// Of the whole crawl, the audit, or the latest visit.
    std::uint64_t pages = 0;
    std::uint64_t queued = 0;
    std::uint64_t sites = 0;
    /// Of this run, or the latest visit.
    std::uint64_t failed = 0;
    /// For a crawl in one workspace: its pages that stand failed, from whichever run.
    std::optional<std::uint64_t> failed_pages;
    /// Since `started_at`.
    std::uint64_t requests = 0;
    std::array<std::uint64_t, response_classes.size()> responses{};
    Bytes received;
    std::uint64_t open = 0;

    /// Recent rates.
    double pages_per_second = 0;
    double requests_per_second = 0;
    double bytes_per_second = 0;
    /// Of a 2xx response on the wire, robots.txt aside.
    Bytes average_size;
    /// These two are for what is queued now. Links that are yet to be found will add to them.
    std::optional<Duration> time_left;
    Bytes disk_needed;
    Bytes disk_used;
    Bytes disk_free;

    /// The latest first.
    std::vector<RecentHost> recent_hosts;
    std::set<std::string> skipped;
    std::map<std::string, Duration> slowed;

    bool has_ended() const { return state == State::stopped || state == State::done; }
    /// Sets the state, and clears the rates and estimates that apply only while the job is sending.
    void set_inactive(State new_state, std::string why);
};

/// One line, as `amble status --json` prints it.
std::string to_json(const Status& status);
Result<Status> status_from_json(std::string_view text);
/// For a terminal. If `place` is given, it is printed instead of the workspace's path.
std::string to_text(const Status& status, std::string_view place = {});
/// Prometheus's text format, version 0.0.4.
std::string to_metrics(const Status& status);

}  // namespace amble::control
