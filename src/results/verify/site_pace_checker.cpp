#include "results/verify/site_pace_checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace amble::verify {
namespace {

/// A back-off ends once it is halved to the first of these, or after this long without requests.
constexpr Duration least_back_off = 100ms;
constexpr Duration back_off_lapses = 24h;
/// Correct random gaps fall this many standard deviations short about once in a billion runs.
constexpr double deviations_allowed = 6;

Duration capped(Duration duration, std::optional<Duration> cap) {
    return cap ? std::min(duration, *cap) : duration;
}

bool is_failed(const LoggedRequest& request) {
    const int status = request.status.value_or(599);
    return status >= 500 || status == 401 || status == 403 || status == 429;
}

}  // namespace

std::string exactly(Duration duration) {
    if (duration >= 10min) {
        return format_duration(duration);
    }
    const double seconds = to_seconds(std::chrono::floor<std::chrono::milliseconds>(duration));
    return duration < 1s ? fmt::format("{:g} ms", to_seconds(duration) * 1000)
                         : fmt::format("{:g} s", seconds);
}

std::string at_least(Duration duration) {
    return exactly(std::chrono::floor<std::chrono::milliseconds>(duration));
}

void SitePaceChecker::enter(RunId run, const PolicySnapshot& snapshot) {
    if (std::exchange(run_, run) == run) {
        return;
    }
    is_first_of_run_ = true;
    delays_.clear();
    crawl_delay_ = capped(crawl_delay_, crawl_delay_cap_);
    crawl_delay_cap_ = snapshot.named_policy.crawl_delay_cap
                           ? snapshot.named_policy.crawl_delay_cap
                           : snapshot.others_policy.crawl_delay_cap;
    crawl_delay_ = capped(crawl_delay_, crawl_delay_cap_);
}

void SitePaceChecker::set_crawl_delay(std::string_view origin, Duration delay) {
    const std::uint64_t key = hash64(origin);
    std::erase_if(delays_, [key](const Delay& known) { return known.origin == key; });
    if (delay > 0s) {
        delays_.push_back({key, delay});
    }
    crawl_delay_ = delays_.empty() ? 0s : std::ranges::max(delays_, {}, &Delay::delay).delay;
}

Duration SitePaceChecker::crawl_delay(const Policy& policy) const {
    return capped(crawl_delay_, policy.crawl_delay_cap);
}

Duration SitePaceChecker::least_gap(const Policy& policy) const {
    return std::max({policy.gap, crawl_delay(policy), back_off_});
}

Duration SitePaceChecker::check(const LoggedRequest& request, const Policy& policy,
                                Findings& findings) {
    close_ended(request.started_at, policy);
    const bool is_resumed = std::exchange(is_first_of_run_, false);
    failures_ = is_resumed ? 0 : failures_;
    const bool has_rested = last_end_ && request.started_at - *last_end_ > back_off_lapses;
    back_off_ = is_resumed && has_rested ? 0s : back_off_;

    check_gap(request, policy, findings);
    check_waits(request, policy, findings);
    check_bytes(request, policy, findings);

    // A policy without `recover_after` keeps a back-off only until the next run's first request.
    back_off_ = is_resumed && !policy.back_off.recover_after ? 0s : back_off_;
    const Duration gap = least_gap(policy);
    Sent sent{request.id,    request.started_at, request.counted_end(),
              request.bytes, is_failed(request), request.excused};
    const BackOff& rules = policy.back_off;
    sent.wait = capped(request.retry_after.value_or(0s), rules.retry_after_cap);
    if (request.was_told_to_slow_down()) {
        sent.doubled_gap = std::min(std::max(gap * 2, rules.least), rules.most.value_or(24h * 365));
        sent.companions = gap > 0s ? 0 : policy.at_once - 1;
    }
    open_.push_back(sent);
    findings.most_at_once = std::max(findings.most_at_once, open_.size());
    return gap;
}

void SitePaceChecker::close_ended(Time now, const Policy& policy) {
    std::ranges::sort(open_, std::greater<>(), &Sent::ended_at);
    while (!open_.empty() && open_.back().ended_at <= now) {
        close(open_.back(), policy);
        open_.pop_back();
    }
}

void SitePaceChecker::close(const Sent& sent, const Policy& policy) {
    if (sent.ended_at >= last_end_) {
        last_end_ = sent.ended_at;
        last_ended_ = sent.id;
    }
    if (policy.bytes_an_hour) {
        received_.push_back({sent.ended_at, sent.bytes});
        recent_bytes_ += sent.bytes;
    }
    if (sent.wait > 0s &&
        (!asked_to_wait_ ||
         sent.ended_at + sent.wait > asked_to_wait_->ended_at + asked_to_wait_->wait)) {
        asked_to_wait_ = sent;
    }
    if (sent.is_excused) {
        return;
    }
    failures_ = sent.has_failed ? failures_ + 1 : 0;
    if (sent.started_at < backed_off_at_) {
        return;  // It saw the same overload, and was already counted in `companions`.
    }
    if (sent.doubled_gap > 0s) {
        back_off_ = sent.doubled_gap;
        backed_off_at_ = sent.ended_at;
        successes_ = sent.companions;
    } else if (sent.has_failed) {
        successes_ = 0;
    } else {
        count_success(policy);
    }
}

void SitePaceChecker::count_success(const Policy& policy) {
    const std::optional<int> needed = policy.back_off.recover_after;
    if (back_off_ > 0s && needed && ++successes_ >= *needed) {
        successes_ = 0;
        const Duration half = back_off_ / 2;
        back_off_ = half > std::max({policy.gap, crawl_delay(policy), least_back_off}) ? half : 0s;
    }
}

void SitePaceChecker::check_gap(const LoggedRequest& request, const Policy& policy,
                                Findings& findings) const {
    const bool goes_singly = least_gap(policy) > 0s || policy.mean_gap > 0s || policy.bytes_an_hour;
    if (const int most = goes_singly ? 1 : policy.at_once; std::ssize(open_) >= most) {
        findings.add(BreachKind::at_once, request.id, open_.back().id, [&] {
            return fmt::format("{} requests were open at once; the promise was {}",
                               open_.size() + 1, most);
        });
    }
    if (!open_.empty() || !last_end_) {
        return;
    }
    const Duration gap = request.started_at - *last_end_;
    findings.shortest_gap = capped(gap, findings.shortest_gap);
    const auto is_short_of = [&](BreachKind kind, Duration owed, std::string_view why) {
        if (gap < owed) {
            findings.add(kind, request.id, last_ended_, [&] {
                return fmt::format("a gap of {}; {} {}", exactly(gap), why, exactly(owed));
            });
        }
        return gap < owed;
    };
    if (!is_short_of(BreachKind::gap, policy.gap, "the promise was") &&
        !is_short_of(BreachKind::crawl_delay, crawl_delay(policy), "robots.txt asked for")) {
        is_short_of(BreachKind::back_off, back_off_, "after a 429 or 503 it was to be");
    }
}

void SitePaceChecker::check_waits(const LoggedRequest& request, const Policy& policy,
                                  Findings& findings) const {
    if (asked_to_wait_) {
        const Duration owed = capped(asked_to_wait_->wait, policy.back_off.retry_after_cap);
        if (const Duration waited = request.started_at - asked_to_wait_->ended_at; waited < owed) {
            findings.add(BreachKind::retry_after, request.id, asked_to_wait_->id, [&] {
                return fmt::format("it waited {}; the site had asked for {}", exactly(waited),
                                   exactly(owed));
            });
        }
    }
    // The job may process concurrent responses in a different order than they ended.
    const int slack = policy.gap > 0s ? 0 : 2 * (policy.at_once - 1);
    if (failures_ >= policy.leave_after_failures + slack) {
        findings.add(BreachKind::leaving, request.id, last_ended_, [&] {
            return fmt::format("{} requests in a row had failed; the promise was to leave after {}",
                               failures_, policy.leave_after_failures);
        });
    }
}

void SitePaceChecker::check_bytes(const LoggedRequest& request, const Policy& policy,
                                  Findings& findings) {
    while (first_recent_ < received_.size() &&
           received_[first_recent_].at + 1h <= request.started_at) {
        recent_bytes_ -= received_[first_recent_++].bytes;
    }
    if (first_recent_ * 2 > received_.size()) {
        received_.erase(received_.begin(),
                        received_.begin() + static_cast<std::ptrdiff_t>(first_recent_));
        first_recent_ = 0;
    }
    if (policy.bytes_an_hour && recent_bytes_ >= *policy.bytes_an_hour) {
        findings.add(BreachKind::site_bytes, request.id, last_ended_, [&] {
            return fmt::format("the site had sent {} in the hour before; the cap was {}",
                               format_bytes(recent_bytes_), format_bytes(*policy.bytes_an_hour));
        });
    }
}

void AddressPaceChecker::check(const LoggedRequest& request, const Policy& policy,
                               Duration site_gap, int most_lanes, Findings& findings) {
    const auto holds_a_lane = [&](Duration rest) {
        return [&, rest](const Turn& turn) { return turn.ended_at + rest > request.started_at; };
    };
    std::erase_if(turns_, std::not_fn(holds_a_lane(policy.address_gap)));
    const Duration rest = std::min(policy.address_gap, site_gap);
    const int lanes = std::min(request.lanes, most_lanes);
    const std::int64_t room = rest > 0s ? lanes : std::int64_t{lanes} * policy.at_once;
    // With no address gap, ended requests no longer matter, and would pile up.
    if (rest == 0s && std::ssize(turns_) > 2 * room) {
        std::ranges::sort(turns_, std::greater<>(), &Turn::ended_at);
        turns_.resize(static_cast<std::size_t>(room));
    }
    if (const auto busy = std::ranges::count_if(turns_, holds_a_lane(rest)); busy >= room) {
        const Turn& latest = *std::ranges::max_element(turns_, {}, &Turn::ended_at);
        findings.add(BreachKind::address, request.id, latest.request, [&] {
            const std::string resting = rest > 0s ? " or less than " + exactly(rest) + " over" : "";
            return fmt::format("{} had {} open{}, and room for {}", request.address,
                               counted(static_cast<std::uint64_t>(busy), "request"), resting, room);
        });
    }
    turns_.push_back({request.id, request.counted_end()});
}

void MeanGapChecker::add(const LoggedRequest& request, const Policy& policy, Time last_end) {
    if (policy.mean_gap > policy.gap) {
        unsettled_.push({last_end + (2 * *policy.mean_gap - policy.gap), request.id,
                         request.started_at - last_end, policy.gap, *policy.mean_gap});
    }
    while (!unsettled_.empty() && unsettled_.top().settled_at <= request.started_at) {
        const Gap& gap = unsettled_.top();
        // Capped, so that one long pause cannot hide gaps that were too short.
        seen_ += std::min(gap.length, 2 * gap.mean - gap.least);
        promised_ += gap.mean;
        variance_ += std::pow(to_seconds(gap.mean - gap.least), 2) / 3;
        last_ = std::max(last_, gap.request);
        ++count_;
        unsettled_.pop();
    }
}

void MeanGapChecker::conclude(Findings& findings) {
    if (to_seconds(promised_ - seen_) > deviations_allowed * std::sqrt(variance_)) {
        const auto count = static_cast<std::int64_t>(count_);
        findings.add(BreachKind::mean_gap, last_, std::nullopt, [&] {
            return fmt::format("the run's {} up to this request averaged {}; the promise was {}",
                               counted(count_, "gap"), exactly(seen_ / count),
                               exactly(promised_ / count));
        });
    }
    *this = {};
}

}  // namespace amble::verify
