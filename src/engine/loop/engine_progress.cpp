// What a run says of how far it has come, and of what it waits for.

#include <fmt/core.h>

#include <algorithm>

#include "engine/loop/engine.hpp"
#include "engine/loop/explain.hpp"

namespace amble {

/// Whose turn is next, if no request is open.
std::optional<SiteId> Engine::soonest_site() const {
    const Time now = loop_.now();
    // Among very many sites, a sample tells as much as all of them.
    std::optional<SiteId> soonest;
    int sampled = 0;
    for (auto flight = flights_.begin(); open_ == 0 && flight != flights_.end() && ++sampled <= 200;
         ++flight) {
        const SiteId site = flight->second->site;
        if (!resolving_.contains(site) &&
            (!soonest || pace(site).turn_at(now) < pace(*soonest).turn_at(now))) {
            soonest = site;
        }
    }
    return soonest;
}

void Engine::report_progress() {
    const Time now = loop_.now();
    Progress progress{.elapsed = now - started_at_, .received = totals_.received, .open = open_};
    if (settings_.max_time) {
        progress.most_left = std::max<Duration>(*settings_.max_time - progress.elapsed, 0s);
    }
    const std::optional<SiteId> soonest = soonest_site();
    std::string obstacle;
    if (disk_.waits_for_reader()) {
        progress.waiting_for = "a program that reads the workspace to end";
        obstacle = "another program has been reading the workspace for long";
    } else if (outages_.stands_still()) {
        obstacle = outages_.outage()->explain();
        progress.waiting_for = fmt::format("the network ({})", obstacle);
    } else if (soonest) {
        progress.waiting_for = explain_wait(sites_.row(*soonest).name, pace(*soonest), now);
        progress.least_left = pace(*soonest).turn_at(now) - now;
    } else if (open_ == 0 && !resolving_.empty()) {
        progress.waiting_for = "DNS";
    } else if (open_ == 0 && is_rendering()) {
        progress.waiting_for = "the browser";
    }
    job_->count(progress);
    run_control_.report(progress, soonest, obstacle, now);
    observer_.progress(progress);
}

}  // namespace amble
