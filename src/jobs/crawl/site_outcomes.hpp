#pragma once

#include <string>
#include <vector>

#include "engine/loop/scheduler.hpp"
#include "engine/loop/sites.hpp"

namespace amble::crawl {

/// Keeps track of which sites gave pages and which could not be crawled, and from that, of whether
/// the crawl could be done at all.
class SiteOutcomes {
public:
    SiteOutcomes(const Scheduler& scheduler, Sites& sites) : scheduler_(scheduler), sites_(sites) {}

    /// For every row of `pages`, old or new.
    void note_page(const PageRow& page, bool is_from_this_run);
    /// Some of the site's URLs could not be requested, and stay queued.
    void note_obstacle(SiteId site, const std::string& reason, bool is_embed);
    /// The first such reason explains a crawl that read nothing.
    void note_failed_start(std::string reason);

    /// Why the crawl could not be done, or empty.
    std::string failure() const;

private:
    struct SiteOutcome {
        bool has_content = false;
        bool answered_this_run = false;
        bool met_obstacle = false;
    };

    SiteOutcome& outcome_of(SiteId site);

    const Scheduler& scheduler_;
    Sites& sites_;
    std::vector<SiteOutcome> outcomes_;
    bool any_answered_ = false;
    std::string failed_start_;
};

}  // namespace amble::crawl
