// The gate's handling of the operator's commands, exclusions and the user's other jobs.

#include "engine/gate/gate.hpp"

namespace amble {

void Gate::set_paused(bool is_paused, Time now) {
    if (std::exchange(is_paused_, is_paused) && !is_paused) {
        resumed_at_ = now;
    }
}

void Gate::set_clock_correction(Duration correction) {
    clock_correction_ = correction;
    for (SiteId site; site.value < sites_.size(); ++site.value) {
        sites_[site.value].pace.set_clock_correction(correction);
        due_sites_.look_at(site);
    }
}

void Gate::slow(SiteId site, Duration gap) {
    sites_[site.value].pace.slow_to(gap);
    due_sites_.look_at(site);
}

bool Gate::has_work(SiteId id) const {
    const Site& site = sites_[id.value];
    return site.wanted || site.open > 0 || !site.queue.empty() || !site.parked.empty();
}

bool Gate::excludes(SiteId site, const Url& url, bool reads_robots) {
    // A robots.txt may redirect to any path, and the home page cannot be asked for without it.
    if (!exclusions_ ||
        !(reads_robots ? exclusions_->covering_wholly(url.host()) : exclusions_->forbidding(url))) {
        return false;
    }
    if (exclusions_->covering_wholly(site_name(pace(site).policy().unit, url.host()))) {
        leave(site, LeaveReason::excluded);
    }
    return true;
}

/// If another job has the site, this records the wait in `pace` and returns nothing.
std::optional<SharedPace::Reservation> Gate::reserve_turn(Pace& pace, const Url& url, Time now) {
    if (!shared_pace_) {
        return SharedPace::Reservation{};
    }
    const auto reservation = shared_pace_->reserve(url.host(), pace, now);
    if (!reservation) {
        pace.defer_until(reservation.error().until, reservation.error().not_before);
        return std::nullopt;
    }
    return *reservation;
}

}  // namespace amble
