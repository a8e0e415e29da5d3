#include "engine/gate/lanes.hpp"

#include <algorithm>

namespace amble {

int Lanes::count(const Policy& policy) const {
    return std::min(1 + (domains_ / policy.domains_a_lane), policy.most_lanes);
}

std::optional<Time> Lanes::free_at(const Pace& site, Time quiet_since) const {
    const int lanes = count(site.policy());
    const Duration gap = std::min(site.policy().address_gap, site.least_gap());
    if (gap == 0s) {
        return open_ < lanes * site.at_once() ? std::optional(Time::min()) : std::nullopt;
    }
    if (open_ >= lanes) {
        return std::nullopt;
    }
    // The idle lanes own the most recent end times. The lane that has been idle longest goes next.
    const auto longest_rested = static_cast<std::size_t>(lanes - open_ - 1);
    const Time rests_since = longest_rested < ends_.size() ? ends_[longest_rested] : quiet_since;
    return std::max(rests_since, taken_over_) + gap;
}

void Lanes::close(Time ended_at, const Policy& policy) {
    --open_;
    ends_.insert(std::ranges::upper_bound(ends_, ended_at, std::greater<>()), ended_at);
    // Keep one extra, in case more domains add a lane.
    if (std::ssize(ends_) > count(policy) + 1) {
        ends_.pop_back();
    }
}

}  // namespace amble
