#include "jobs/crawl/resting_sites.hpp"

namespace amble::crawl {
namespace {

/// Time to read the URL and look its host up.
constexpr Duration lead_time = 1s;

}  // namespace

RestingSites::RestingSites(Scheduler& scheduler, EventLoop& loop)
    : scheduler_(scheduler), loop_(loop), timer_(loop, [this] { wake_due(); }) {}

bool RestingSites::let_rest(SiteId site) {
    const Pace& pace = scheduler_.pace(site);
    const Time now = loop_.now();
    // A site that asks for too long a wait must reach the gate, which then gives it up.
    if (pace.ready_at() - now < 2 * lead_time || pace.asks_too_long(now)) {
        return false;
    }
    is_resting_.resize(std::max<std::size_t>(is_resting_.size(), site.value + 1));
    count_ += is_resting_[site.value] ? 0 : 1;
    is_resting_[site.value] = true;
    due_.look_at(site, pace.ready_at() - lead_time);
    timer_.set(due_.earliest());
    return true;
}

void RestingSites::forget(SiteId site) {
    if (is_resting(site)) {
        is_resting_[site.value] = false;
        --count_;
    }
}

void RestingSites::wake_due() {
    const Time now = loop_.now();
    while (const auto site = due_.take_due(now)) {
        forget(*site);
        scheduler_.want(*site);
    }
    timer_.set(due_.earliest());
}

}  // namespace amble::crawl
