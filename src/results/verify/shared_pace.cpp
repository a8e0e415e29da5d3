#include "results/verify/shared_pace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "results/verify/site_record.hpp"

namespace amble::verify {
namespace {

/// Correct random gaps fall this many standard deviations short about once in a billion runs.
constexpr double deviations_allowed = 6;

}  // namespace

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
        unsettled_.push_back({last_end + (2 * *policy.mean_gap - policy.gap), request.id,
                              request.started_at - last_end, policy.gap, *policy.mean_gap});
    }
    while (!unsettled_.empty() && unsettled_.front().settled_at <= request.started_at) {
        const Gap& gap = unsettled_.front();
        // Capped, so that one long pause cannot hide gaps that were too short.
        seen_ += std::min(gap.length, 2 * gap.mean - gap.least);
        promised_ += gap.mean;
        variance_ += std::pow(to_seconds(gap.mean - gap.least), 2) / 3;
        last_ = gap.request;
        ++count_;
        unsettled_.pop_front();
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
