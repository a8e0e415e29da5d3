#pragma once

#include <queue>
#include <vector>

#include "results/verify/findings.hpp"
#include "results/verify/request_log_reader.hpp"

namespace amble::verify {

/// Formats a duration precisely enough to tell it from a limit that it just misses.
std::string exactly(Duration duration);
/// Rounded down to milliseconds.
std::string at_least(Duration duration);

/// Tracks one site's history, and checks that each request to it kept the pace.
///
/// The log has each request's start and end, but not when the job processed the end. Wherever that
/// is ambiguous, this applies the weaker requirement, so that every reported breach is real.
class SitePaceChecker {
public:
    /// Call it before each of a run's requests and readings. Gaps and waits carry over from one run
    /// to the next, and from one worker to another.
    void enter(RunId run, const PolicySnapshot& snapshot);
    /// The Crawl-delay of one of its origins, 0 if it has none. The longest of this run's counts.
    void set_crawl_delay(std::string_view origin, Duration delay);

    /// Requests must come in the order sent. Returns the gap that this one had to keep.
    Duration check(const LoggedRequest& request, const Policy& policy, Findings& findings);

    /// The latest end among the requests that ended before the one just checked.
    std::optional<Time> last_end() const { return last_end_; }

private:
    struct Sent {
        RequestId id;
        Time started_at;
        Time ended_at;
        Bytes bytes;
        bool has_failed = false;
        bool is_excused = false;
        /// These two are 0 unless it was told to slow down.
        Duration wait{};
        Duration doubled_gap{};
        /// How many others may have been open with it.
        int companions = 0;
    };

    struct Delay {
        std::uint64_t origin;
        Duration delay;
    };

    struct Received {
        Time at;
        Bytes bytes;
    };

    void close_ended(Time now, const Policy& policy);
    void close(const Sent& sent, const Policy& policy);
    void count_success(const Policy& policy);
    Duration crawl_delay(const Policy& policy) const;
    Duration least_gap(const Policy& policy) const;
    void check_gap(const LoggedRequest& request, const Policy& policy, Findings& findings) const;
    void check_waits(const LoggedRequest& request, const Policy& policy, Findings& findings) const;
    void check_bytes(const LoggedRequest& request, const Policy& policy, Findings& findings);

    RunId run_;
    bool is_first_of_run_ = true;
    std::vector<Sent> open_;
    std::optional<Time> last_end_;
    RequestId last_ended_;

    std::vector<Delay> delays_;
    Duration crawl_delay_{};
    /// The run's cap on Crawl-delay, which also limits what the next run must remember.
    std::optional<Duration> crawl_delay_cap_;

    /// The Retry-After that ends last.
    std::optional<Sent> asked_to_wait_;
    Duration back_off_{};
    Time backed_off_at_ = Time::min();
    int successes_ = 0;
    int failures_ = 0;

    /// Oldest first; those before `first_recent_` are over an hour old.
    std::vector<Received> received_;
    std::size_t first_recent_ = 0;
    Bytes recent_bytes_;
};

/// Checks the pace of the requests to one IP address.
class AddressPaceChecker {
public:
    /// `site_gap` is the minimum gap of the request's own site. `most_lanes` is the most that an
    /// address could have, given the job's number of sites.
    void check(const LoggedRequest& request, const Policy& policy, Duration site_gap,
               int most_lanes, Findings& findings);

private:
    struct Turn {
        RequestId request;
        Time ended_at;
    };

    std::vector<Turn> turns_;
};

/// Whether one run's random gaps are as long on average as was promised.
class MeanGapChecker {
public:
    /// `last_end` is when the site's previous request ended.
    void add(const LoggedRequest& request, const Policy& policy, Time last_end);
    /// Ends the run.
    void conclude(Findings& findings);

private:
    struct Gap {
        /// When the longest gap that could have been drawn would have ended.
        Time settled_at;
        RequestId request;
        Duration length;
        Duration least;
        Duration mean;

        bool operator>(const Gap& other) const { return settled_at > other.settled_at; }
    };

    /// The end of a run cuts off long gaps but not short ones, which would bias the mean. So a gap
    /// counts only once the longest possible gap would have been observed too. They settle in the
    /// order in which they began, since the order in which they ended has the short ones first.
    std::priority_queue<Gap, std::vector<Gap>, std::greater<>> unsettled_;
    RequestId last_;
    std::uint64_t count_ = 0;
    Duration seen_{};
    Duration promised_{};
    double variance_ = 0;
};

}  // namespace amble::verify
