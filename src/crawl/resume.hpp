#pragma once

#include "crawl/crawl_queue.hpp"
#include "crawl/crawl_settings.hpp"
#include "crawl/site_fates.hpp"
#include "engine/page_budget.hpp"

namespace amble::crawl {

/// Rebuilds a crawl's memory from its workspace, and queues what this run adds: new starts, failed
/// pages that get a second chance, and links that a wider scope now takes in.
void resume(Engine& engine, const CrawlSettings& settings, CrawlQueue& queue, PageBudget& budget,
            SiteFates& fates);

}  // namespace amble::crawl
