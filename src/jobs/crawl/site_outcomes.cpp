#include "jobs/crawl/site_outcomes.hpp"

#include <fmt/core.h>

namespace amble::crawl {

SiteOutcomes::SiteOutcome& SiteOutcomes::outcome_of(SiteId site) {
    if (site.value >= outcomes_.size()) {
        outcomes_.resize(site.value + 1);
    }
    return outcomes_[site.value];
}

void SiteOutcomes::note_page(const PageRow& page, bool is_from_this_run) {
    // Another host's style sheet does not make up for the site.
    if (is_failure(page.status) || page.bot_check || page.is_embed()) {
        return;
    }
    SiteOutcome& outcome = outcome_of(page.site);
    any_answered_ = true;
    outcome.answered_this_run = outcome.answered_this_run || is_from_this_run;
    outcome.has_content = outcome.has_content || page.status < 300;
}

void SiteOutcomes::note_obstacle(SiteId site, const std::string& reason, bool is_embed) {
    outcome_of(site).met_obstacle |= !is_embed;
    // The latest, since a wrong guess at a bare name's scheme comes first.
    if (!scheduler_.has_left(site)) {
        sites_.edit(site).reason = reason;
    }
}

void SiteOutcomes::note_failed_start(std::string reason) {
    if (failed_start_.empty()) {
        failed_start_ = std::move(reason);
    }
}

std::string SiteOutcomes::failure() const {
    std::string first_stuck;
    for (SiteId site; site.value < sites_.size(); ++site.value) {
        const SiteOutcome outcome =
            site.value < outcomes_.size() ? outcomes_[site.value] : SiteOutcome{};
        const bool is_stuck =
            scheduler_.has_left(site) || (outcome.met_obstacle && !outcome.answered_this_run);
        if (!is_stuck && outcome.has_content) {
            return {};
        }
        if (const SiteRow& row = sites_.row(site); is_stuck && first_stuck.empty()) {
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
