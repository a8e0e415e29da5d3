#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/loop/coordinator.hpp"
#include "engine/loop/run_context.hpp"
#include "engine/settings/host_scope.hpp"
#include "engine/store/frontier.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/crawl/reading.hpp"

namespace amble::crawl {

struct NewOutlinks {
    std::vector<const Url*> pages;
    std::vector<const Url*> assets;
};

/// The frontier, and the rules for what may enter it. It keeps each site's count of queued URLs.
class CrawlQueue {
public:
    /// `has_work` is called for each site that is given URLs.
    CrawlQueue(RunContext& run, Coordinator& coordinator, const CrawlSettings& settings,
               std::function<void(SiteId)> has_work);

    Frontier& frontier() { return frontier_; }
    const Frontier& frontier() const { return frontier_; }

    /// Queues the starts that are new to the workspace. True if there were any.
    bool add_starts();
    /// Brings a host that a start URL led to into the scope.
    void add_landing(std::string_view host);
    /// Gives the outlinks of a page at `depth` that are to be queued, and counts the rest as
    /// skipped.
    NewOutlinks sift(std::span<const Outlink> outlinks, int depth);
    /// Queues them. `referrer` and `trap` are the page's.
    void add_outlinks(const NewOutlinks& outlinks, const std::string& referrer, int depth,
                      std::optional<TrapKey> trap = {});
    /// Queues the URL, whatever the rules say and even if it was fetched before.
    void add(const Url& url, const Provenance& provenance);
    void add_to_site(SiteId site, const Provenance& provenance,
                     std::span<const std::string_view> urls);

    /// Queues the URLs that another worker found, unless they are known.
    void receive(SiteId site, const Provenance& provenance, std::span<const std::string_view> urls);
    /// Forgets the queue of a site that has no URL taken.
    void drop(SiteId site);

    /// Nothing if the outlink belongs to the crawl.
    std::optional<Skip> judge(const Outlink& outlink) const;
    /// The same for where a URL redirects: a site may add a query of its own.
    std::optional<Skip> judge_hop(const Outlink& outlink) const;
    /// The same for where a start URL redirects, which may be anywhere that is not excluded.
    std::optional<Skip> judge_start_hop(const Outlink& outlink) const;
    void skip(const Outlink& outlink, Skip reason);

    /// Takes up the frontier of earlier runs. Call it once the pages that are done have been
    /// marked.
    void load();
    /// A taken URL is no longer queued, because it was fetched or will not be.
    void count_out(SiteId site);
    std::uint64_t queued() const { return queued_; }

private:
    void pass_on(const Url& url, const Provenance& provenance);
    void add_by_site(std::span<const Url* const> outlinks, const Provenance& provenance);

    RunContext& run_;
    Coordinator& coordinator_;
    std::function<void(SiteId)> has_work_;
    const CrawlSettings& settings_;
    sql::Database& database_;
    Frontier frontier_;
    HostScope scope_;
    std::uint64_t queued_ = 0;
};

}  // namespace amble::crawl
