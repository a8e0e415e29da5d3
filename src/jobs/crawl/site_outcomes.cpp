#include "jobs/crawl/site_outcomes.hpp"

#include <fmt/core.h>

namespace amble::crawl {

SiteOutcomes::Fate& SiteOutcomes::fate_of(SiteId site) {
    if (site.value >= fates_.size()) {
        fates_.resize(site.value + 1);
    }
    return fates_[site.value];
}

void SiteOutcomes::note_page(const PageRow& page, bool is_from_this_run) {
    if (is_failure(page.status) || page.bot_check) {
        return;
    }
    Fate& fate = fate_of(page.site);
    any_answered_ = true;
    fate.answered_this_run = fate.answered_this_run || is_from_this_run;
    fate.has_content = fate.has_content || page.status < 300;
}

void SiteOutcomes::note_obstacle(SiteId site, const std::string& reason) {
    fate_of(site).met_obstacle = true;
    // The latest, since a wrong guess at a bare name's scheme comes first.
    if (!engine_.has_left(site)) {
        engine_.sites().edit(site).reason = reason;
    }
}

void SiteOutcomes::note_failed_start(std::string reason) {
    if (failed_start_.empty()) {
        failed_start_ = std::move(reason);
    }
}

std::string SiteOutcomes::failure() const {
    std::string first_stuck;
    for (SiteId site; site.value < engine_.sites().size(); ++site.value) {
        const Fate fate = site.value < fates_.size() ? fates_[site.value] : Fate{};
        const bool is_stuck =
            engine_.has_left(site) || (fate.met_obstacle && !fate.answered_this_run);
        if (!is_stuck && fate.has_content) {
            return {};
        }
        if (const SiteRow& row = engine_.sites().row(site); is_stuck && first_stuck.empty()) {
            first_stuck = row.reason.starts_with(row.name)
                              ? row.reason
                              : fmt::format("{} was left: {}", row.name, row.reason);
        }
    }
    if (!first_stuck.empty()) {
        return first_stuck;
    }
    return any_answered_ ? "" : failed_start_;
}

}  // namespace amble::crawl
