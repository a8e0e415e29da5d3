#pragma once

#include <set>
#include <unordered_map>

#include "crawl/crawl_queue.hpp"
#include "crawl/crawl_settings.hpp"
#include "crawl/page_task.hpp"
#include "crawl/site_fates.hpp"
#include "crawl/summary.hpp"
#include "engine/page_budget.hpp"

namespace amble::crawl {

/// The job that follows links and archives pages.
class Crawl final : public Job {
public:
    /// Picks up where the workspace's last run ended. The arguments must outlive it.
    Crawl(Engine& engine, const CrawlSettings& settings);

    void refill(SiteId site) override;
    void count(Progress& progress) const override;

    void answered(Turn& turn, const Url& url, const Reply& reply, const Reading& reading);
    void refused(Turn& turn, const Refusal& refusal);

    Summary summary(const RunTotals& totals) const;

private:
    /// `stays_queued` is for a URL that could not be requested in this run.
    enum class Settled { done, skipped, stays_queued };

    bool may_take(SiteId site);
    bool is_within_depth(SiteId site, int depth) const;
    void begin(Turn turn);
    void locate(const Turn& turn, const Start& start);
    void land_start(const Url& url, const Reply& reply);
    void follow_redirect(const Turn& turn, const Url& target);
    void settle(Turn& turn, Settled how);
    void offer_room();

    Engine& engine_;
    const CrawlSettings& settings_;
    sql::Database& database_;
    CrawlQueue queue_;
    PageBudget budget_;
    SiteFates fates_;
    Tally tally_;
    /// The depths of the URLs that each site has under way.
    std::unordered_map<SiteId, std::multiset<int>> under_way_;
};

}  // namespace amble::crawl
