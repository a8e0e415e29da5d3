#include "jobs/crawl/resting_sites.hpp"

namespace amble::crawl {
namespace {

/// Time to read the URL and look its host up.
constexpr Duration lead_time = 1s;

}  // namespace

RestingSites::RestingSites(Engine& engine)
    : engine_(engine), timer_(engine.loop(), [this] { wake_due(); }) {}

bool RestingSites::let_rest(SiteId site) {
    const Pace& pace = engine_.pace(site);
    const Time now = engine_.loop().now();
    // A site that asks for too long a wait is for the gate to leave.
    if (pace.ready_at() - now < 2 * lead_time || pace.asks_too_long(now)) {
        return false;
    }
    is_resting_.resize(engine_.sites().size());
    count_ += is_resting_[site.value] ? 0 : 1;
    is_resting_[site.value] = true;
    agenda_.look_at(site, pace.ready_at() - lead_time);
    timer_.set(agenda_.earliest());
    return true;
}

void RestingSites::forget(SiteId site) {
    if (is_resting(site)) {
        is_resting_[site.value] = false;
        --count_;
    }
}

void RestingSites::wake_due() {
    const Time now = engine_.loop().now();
    while (const auto site = agenda_.take_due(now)) {
        forget(*site);
        engine_.want(*site);
    }
    timer_.set(agenda_.earliest());
}

}  // namespace amble::crawl
