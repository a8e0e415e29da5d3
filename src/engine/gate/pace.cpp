#include "engine/gate/pace.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/schedule/window.hpp"

namespace amble {
namespace {

/// Halving never reaches 0, so a back-off this short is dropped.
constexpr Duration shortest_back_off = 100ms;
/// A back-off is forgotten once the site has had no request for this long.
constexpr Duration back_off_remembered = 24h;
/// Keeps doubling from overflowing when nothing else limits it.
constexpr Duration longest_back_off = 24h * 365;

/// A request takes a moment to leave, so none is let through just as the window closes.
constexpr Duration window_margin = 100ms;

float rounded_up(Bytes bytes) {
    const auto nearest = static_cast<float>(bytes.count);
    return static_cast<std::uint64_t>(nearest) < bytes.count
               ? std::nextafter(nearest, std::numeric_limits<float>::max())
               : nearest;
}

Duration scaled(Duration duration, double factor) {
    return std::chrono::ceil<Duration>(duration * factor);
}

}  // namespace

void HourlyBytes::add(Time at, Bytes bytes) {
    const std::int64_t slot = at.time_since_epoch() / slot_length;
    if (const std::int64_t passed = slot - newest_; passed > std::ssize(earlier_)) {
        *this = {};
    } else if (passed > 0) {
        std::shift_right(earlier_.begin(), earlier_.end(), passed);
        *std::fill_n(earlier_.begin(), passed - 1, 0.0F) =
            rounded_up(std::exchange(in_newest_, {}));
    }
    newest_ = std::max(newest_, slot);
    in_newest_ += bytes;
}

Time HourlyBytes::below_at(Bytes cap) const {
    Bytes sum = in_newest_;
    Time slot_end((newest_ + 1) * slot_length);
    for (const float bytes : earlier_) {
        if (sum >= cap) {
            break;
        }
        sum += Bytes{static_cast<std::uint64_t>(bytes)};
        slot_end -= slot_length;
    }
    return sum >= cap ? slot_end + 1h : Time();
}

Pace::Pace(const Policy& policy, const PaceMemory& memory, Time now)
    : policy_(&policy), state_(memory) {
    // The system's clock may have been set back since the last run.
    state_.last_end = std::min(state_.last_end, now);
    set_crawl_delay(memory.crawl_delay);
    forget_old_back_off(now);
}

void Pace::take_over(const PaceHandover& handed, Time now) {
    state_.last_end = std::max(state_.last_end, handed.memory.last_end);
    state_.not_before = std::max(state_.not_before, handed.memory.not_before);
    state_.back_off = handed.memory.back_off;
    set_crawl_delay(std::max(state_.crawl_delay, handed.memory.crawl_delay));
    forget_old_back_off(now);
    successes_ = 0;
    failures_ = handed.failures;
    bot_checks_ = handed.bot_checks;
    spent_ = {};
    under_cap_at_ = {};
    for (const auto& [at, bytes] : handed.received) {
        count_bytes(at, bytes);
    }
}

void Pace::forget_old_back_off(Time now) {
    if (now - state_.last_end > back_off_remembered) {
        state_.not_before = std::max(state_.not_before, state_.last_end + state_.back_off);
        state_.back_off = 0s;
    }
}

void Pace::set_crawl_delay(Duration delay) {
    state_.crawl_delay = std::min(delay, policy_->crawl_delay_cap.value_or(delay));
}

void Pace::record(const Outcome& outcome, double chance) {
    state_.last_end = std::max(state_.last_end, outcome.ended_at);
    chance_ = static_cast<float>(chance);
    count_bytes(outcome.ended_at, outcome.bytes);

    if (outcome.is_excused) {
        return;
    }
    bot_checks_ = outcome.bot_check ? bot_checks_ + 1 : 0;
    if (is_failure(outcome.status)) {
        ++failures_;
        successes_ = 0;
    } else if (outcome.bot_check) {
        successes_ = 0;
    } else {
        failures_ = 0;
        recover();
    }
    if (const auto asked = outcome.retry_after) {
        const Duration wait = std::min(*asked, policy_->back_off.retry_after_cap.value_or(*asked));
        state_.not_before = std::max(state_.not_before, outcome.ended_at + wait);
    }
    if (is_overload(outcome.status)) {
        slow_down(outcome);
    }
}

void Pace::slow_down(const Outcome& outcome) {
    const BackOff& rules = policy_->back_off;
    // Requests that were open together see the same overload, so together they double the gap only
    // once. If the back-off has a ceiling, each of them doubles it.
    if (rules.most || outcome.started_at >= slowed_at_) {
        const Duration doubled = std::max(2 * least_gap(), rules.least);
        state_.back_off = std::min(doubled, rules.most.value_or(longest_back_off));
        slowed_at_ = outcome.ended_at;
    }
}

void Pace::recover() {
    if (state_.back_off == 0s || ++successes_ != policy_->back_off.recover_after) {
        return;
    }
    successes_ = 0;
    state_.back_off /= 2;
    if (state_.back_off <= std::max({policy_->gap, state_.crawl_delay, shortest_back_off})) {
        state_.back_off = 0s;
    }
}

void Pace::count_bytes(Time at, Bytes bytes) {
    if (policy_->bytes_an_hour) {
        spent_.add(at, bytes);
        under_cap_at_ = spent_.below_at(*policy_->bytes_an_hour);
    }
}

void Pace::defer_until(Time until, Time not_before) {
    deferred_until_ = until;
    state_.not_before = std::max(state_.not_before, not_before);
}

Duration Pace::least_gap() const {
    return std::max({policy_->gap, state_.crawl_delay, state_.back_off, slowed_to_});
}

Duration Pace::gap() const {
    const Duration least = policy_->gap;
    if (policy_->mean_gap.value_or(least) <= least) {
        return least_gap();
    }
    // Uniform, so that the mean is exact and no gap is freakishly long.
    const Duration drawn = least + scaled(*policy_->mean_gap - least, 2.0 * chance_);
    const bool slowed = least > 0s && state_.back_off > least;
    const double slowdown = slowed ? to_seconds(state_.back_off) / to_seconds(least) : 1;
    return std::max(scaled(drawn, slowdown), least_gap());
}

int Pace::at_once() const {
    if (least_gap() > 0s || policy_->mean_gap > 0s || policy_->bytes_an_hour) {
        return 1;
    }
    // After a failure, open no more requests than the failures that remain before leaving.
    int most = policy_->at_once;
    if (failures_ > 0) {
        most = std::min(most, policy_->leave_after_failures - failures_);
    }
    if (bot_checks_ > 0) {
        most = std::min(most, policy_->leave_after_bot_checks - bot_checks_);
    }
    return std::max(most, 1);
}

Time Pace::ready_at() const {
    return std::max({state_.last_end + gap(), state_.not_before, under_cap_at_, deferred_until_});
}

Time Pace::turn_at(Time now) const {
    const Time ready = std::max(ready_at(), now);
    if (!policy_->window) {
        return ready;
    }
    const Time of_day = ready + clock_correction_;
    const Time opens = policy_->window->next_open(of_day + window_margin);
    return (opens == of_day + window_margin ? policy_->window->next_open(of_day) : opens) -
           clock_correction_;
}

WaitReason Pace::wait_reason(Time now) const {
    return turn_at(now) > std::max(ready_at(), now) ? WaitReason::window : wait_reason();
}

WaitReason Pace::wait_reason() const {
    if (ready_at() > state_.last_end + gap()) {
        if (ready_at() == under_cap_at_) {
            return WaitReason::byte_cap;
        }
        return ready_at() == state_.not_before ? WaitReason::retry_after : WaitReason::other_job;
    }
    if (least_gap() == policy_->gap) {
        return WaitReason::gap;
    }
    if (least_gap() == slowed_to_) {
        return WaitReason::slowed;
    }
    return least_gap() == state_.crawl_delay ? WaitReason::crawl_delay : WaitReason::back_off;
}

bool Pace::asks_too_long(Time now) const {
    const Duration asked_gap = std::max(state_.crawl_delay, state_.back_off);
    const Time after_gap = asked_gap > policy_->gap ? state_.last_end + asked_gap : now;
    return policy_->max_wait && std::max(after_gap, state_.not_before) - now > *policy_->max_wait;
}

std::optional<LeaveReason> Pace::has_failed() const {
    if (bot_checks_ >= policy_->leave_after_bot_checks) {
        return LeaveReason::bot_checks;
    }
    if (failures_ >= policy_->leave_after_failures) {
        return LeaveReason::failures;
    }
    return std::nullopt;
}

}  // namespace amble
