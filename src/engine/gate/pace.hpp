#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "engine/gate/outcome.hpp"
#include "engine/gate/policy.hpp"

namespace amble {

/// What a site has sent in the last hour, in constant memory. Bytes count from the end of their
/// five-minute slot, so they may count for a little longer than an hour, and never for less.
class HourlyBytes {
public:
    void add(Time at, Bytes bytes);
    /// The time from which the last hour's total is below `cap`.
    Time below_at(Bytes cap) const;

private:
    static constexpr Duration slot_length = 5min;

    std::int64_t newest_ = 0;
    Bytes in_newest_;
    /// The latest first. Floats, since there may be a million sites: they are exact up to 16 MiB,
    /// and rounded up beyond.
    std::array<float, 1h / slot_length> earlier_{};
};

/// The state that is saved between runs, so that a site's gaps hold across a restart.
struct PaceMemory {
    Time last_end;
    /// The end of a Retry-After.
    Time not_before;
    Duration crawl_delay{};
    /// The doubled gap, or 0.
    Duration back_off{};

    bool operator==(const PaceMemory&) const = default;
};

/// A site's pace, as one machine hands it over to the next.
struct PaceHandover {
    PaceMemory memory;
    /// Both count consecutive responses.
    int failures = 0;
    int bot_checks = 0;
    /// The responses of the last hour, oldest first. Only a cap on bytes needs them.
    std::vector<std::pair<Time, Bytes>> received;
    /// The Crawl-delay is from this run, perhaps from an origin that the next machine never reads.
    bool keeps_crawl_delay = false;

    bool operator==(const PaceHandover&) const = default;
};

enum class LeaveReason { failures, bot_checks, long_wait, excluded, skipped };

enum class WaitReason {
    gap,
    crawl_delay,
    back_off,
    retry_after,
    byte_cap,
    slowed,
    window,
    other_job
};

/// One site's gap, back-off and count of consecutive failures.
class Pace {
public:
    /// `policy` must outlive this.
    Pace(const Policy& policy, const PaceMemory& memory, Time now);

    const Policy& policy() const { return *policy_; }
    void set_policy(const Policy& policy) { policy_ = &policy; }
    void set_crawl_delay(Duration delay);
    PaceMemory memory() const { return state_; }
    /// Without `received`.
    PaceHandover hand_over() const { return {state_, failures_, bot_checks_}; }
    void take_over(const PaceHandover& handed, Time now);

    /// `chance`, from 0 to 1, sets the length of a random gap.
    void record(const Outcome& outcome, double chance);
    /// Counts a response towards the hourly cap. They must come oldest first.
    void count_bytes(Time at, Bytes bytes);

    /// The minimum gap that `amble slow` set, or 0.
    void slow_to(Duration gap) { slowed_to_ = gap; }
    Duration slowed_to() const { return slowed_to_; }
    /// The window goes by the time of day, which is this far ahead of the gate's clock.
    void set_clock_correction(Duration correction) { clock_correction_ = correction; }
    /// Waits for another job that has the site. `not_before` is the end of its Retry-After.
    void defer_until(Time until, Time not_before);

    /// The longest of the policy's gap, the Crawl-delay, the back-off and the operator's.
    Duration least_gap() const;
    /// The gap before the next request, which may be random.
    Duration gap() const;
    /// How many requests may be open now.
    int at_once() const;
    /// When the next request may start, once `at_once()` allows it.
    Time ready_at() const;
    /// Which rule sets `ready_at()`.
    WaitReason wait_reason() const;
    /// The first time from `now` on that is past `ready_at()` and in the window, and its reason.
    Time turn_at(Time now) const;
    WaitReason wait_reason(Time now) const;

    /// Whether the site asks for a longer wait than `Policy::max_wait`.
    bool asks_too_long(Time now) const;
    int failures_in_a_row() const { return failures_; }
    std::optional<LeaveReason> has_failed() const;

private:
    void slow_down(const Outcome& outcome);
    void recover();
    void forget_old_back_off(Time now);

    const Policy* policy_;
    PaceMemory state_;
    /// When the gap last doubled.
    Time slowed_at_ = Time::min();
    HourlyBytes spent_;
    Time under_cap_at_;
    Time deferred_until_;
    Duration slowed_to_{};
    Duration clock_correction_{};
    float chance_ = 0.5F;
    int successes_ = 0;
    int failures_ = 0;
    int bot_checks_ = 0;
};

}  // namespace amble
