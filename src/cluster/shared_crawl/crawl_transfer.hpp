#pragma once

#include "cluster/schema/shared_rows.hpp"
#include "cluster/worker/cluster_coordinator.hpp"
#include "jobs/crawl/crawl.hpp"

namespace amble::cluster {

/// What a crawl needs to go on with a site: which URLs are done, which wait, and its traps. Whole
/// rows come only for the pages that may be asked for again. The arguments must outlive it.
class CrawlTransfer final : public SiteTransfer {
public:
    CrawlTransfer(ClusterCoordinator& coordinator, Engine& engine,
                  const crawl::CrawlSettings& settings, crawl::Crawl& crawl);

    void fetch(pg::Connection& connection, const std::vector<SiteKey>& sites,
               const Dispatch& dispatch) override;
    void fetch_news(pg::Connection& connection, const std::vector<SiteKey>& noticed,
                    const ClusterState& cluster_state, const Dispatch& dispatch) override;

    void open(SiteId site) override { engine_.want(site); }
    bool has_work(SiteId site) const override;
    bool is_under_way(SiteId site) const override { return crawl_.is_under_way(site); }
    void drop(SiteId site) override { crawl_.drop(site); }
    std::vector<SiteId> pack(Batch& batch, const Packer& packer, bool is_last) override;
    SiteId owner_of(const PageRow& page) override;
    std::size_t short_of_room() const override { return memory_.budget.line_length(); }
    void use_room() override;

private:
    // On the thread of `BatchSync`.
    void fetch_traps(pg::Connection& connection, const std::vector<SiteKey>& sites,
                     const Dispatch& dispatch);
    void fetch_hosts(pg::Connection& connection, const Dispatch& dispatch);

    // On the engine's thread.
    SiteId id_of(SiteKey site) const { return coordinator_.ownership().find(site).value(); }
    void take_done(const std::vector<UrlKey>& keys);
    void take_pages(const std::vector<SharedPage>& pages);
    PageRow keep_for_revisit(const SharedPage& shared, PageRow page);
    void take_queued(const std::vector<SharedUrl>& urls);
    void take_inbox(const std::vector<SharedUrl>& urls);
    void ask_again(SiteId site, const SharedUrl& url);

    ClusterCoordinator& coordinator_;
    Engine& engine_;
    const crawl::CrawlSettings& settings_;
    crawl::Crawl& crawl_;
    crawl::CrawlState memory_;
    const JobRow job_;
    bool has_reached_limit_ = false;
    /// Only the thread of `BatchSync` uses it.
    std::int64_t last_host_ = 0;
};

}  // namespace amble::cluster
