#pragma once

#include "engine/loop/page_budget.hpp"
#include "jobs/crawl/crawl_queue.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/crawl/refresh.hpp"
#include "jobs/crawl/site_outcomes.hpp"
#include "jobs/crawl/sitemaps.hpp"
#include "jobs/crawl/traps/mirrors.hpp"
#include "jobs/crawl/traps/trap_detector.hpp"

namespace amble::crawl {

/// What a crawl holds in memory.
struct CrawlState {
    CrawlQueue& queue;
    PageBudget& budget;
    SiteOutcomes& outcomes;
    traps::TrapDetector& traps;
    traps::Mirrors& mirrors;
    Refresh& refresh;
    Sitemaps& sitemaps;
};

/// Rebuilds a crawl's memory from its workspace, and queues what this run adds: new starts,
/// revisits, pages that get a second chance or that this run can do more with, and links that a
/// wider scope now takes in.
void resume(RunContext& run, const CrawlSettings& settings, const CrawlState& memory);

/// The last of those steps: if the choice of URLs has changed, it reads the archived pages again.
void reconsider_pages(RunContext& run, const CrawlSettings& settings, CrawlQueue& queue,
                      bool has_wider_scope = false);

/// For a workspace whose frontier was lost: queues what its archived pages lead to.
void queue_outlinks(RunContext& run, const CrawlSettings& settings);

/// As `resume`, for pages that another worker has handed over. Stale ones must have their rows in
/// the workspace.
void resume_pages(RunContext& run, const CrawlSettings& settings, const CrawlState& memory,
                  std::span<const PageRow> pages);

}  // namespace amble::crawl
