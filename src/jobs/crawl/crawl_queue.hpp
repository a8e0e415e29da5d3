#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/loop/coordinator.hpp"
#include "engine/loop/run_context.hpp"
#include "engine/store/frontier.hpp"
#include "jobs/crawl/crawl_scope.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/crawl/reading.hpp"
#include "jobs/crawl/skip.hpp"
#include "results/gaps/skipped_urls.hpp"

namespace amble::crawl {

/// A frame may hold a frame, and a module import a module, without end.
constexpr int deepest_embed = 20;

/// Where some outlinks were found.
struct Finder {
    std::string referrer;
    /// The depths that its links get, and what it embeds.
    int link_depth = 0;
    int embed_depth = 0;
    /// The trap that its links inherit.
    std::optional<TrapKey> trap;

    static Finder of(const PageRow& page);
};

struct NewOutlinks {
    std::vector<const Url*> pages;
    std::vector<const Url*> documents;
    std::vector<const Url*> embeds;
};

/// The frontier, and the rules for what may enter it. It keeps each site's count of queued URLs.
class CrawlQueue {
public:
    /// `has_work` is called for each site that is given URLs.
    CrawlQueue(RunContext& run, Coordinator& coordinator, const CrawlSettings& settings,
               std::function<void(SiteId)> has_work);

    Frontier& frontier() { return frontier_; }
    const Frontier& frontier() const { return frontier_; }
    const CrawlScope& scope() const { return scope_; }
    SkippedUrls& skipped() { return skipped_; }

    /// Queues the starts that are new to the workspace. True if there were any.
    bool add_starts();
    /// Brings what a start URL led to into the scope. True if it was not there.
    bool add_landing(std::string_view landing);

    /// Gives the outlinks that are to be queued, and counts the rest as skipped.
    NewOutlinks sift(std::span<const Outlink> outlinks, const Finder& finder);
    void add_outlinks(const NewOutlinks& outlinks, const Finder& finder);
    /// Sifts and queues what a sitemap lists. `kind` is `listed`, or `link` for one that the user
    /// named.
    void add_listed(std::span<const Outlink> outlinks, const std::string& sitemap, QueuedAs kind);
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
    /// The same for what a sitemap lists, which is a page even if it looks like a search.
    std::optional<Skip> judge_listed(const Outlink& outlink) const;
    void skip(const Outlink& outlink, Skip reason);
    /// Notes the URL as a gap, if that reason makes it one.
    void note_gap(std::string_view url, Skip reason);

    /// Takes up the frontier of earlier runs. Call it once the pages that are done have been
    /// marked.
    void load();
    /// A taken URL is no longer queued, because it was fetched or will not be.
    void count_out(SiteId site);
    std::uint64_t queued() const { return queued_; }

private:
    std::optional<Skip> judge_embed(const Outlink& embed) const;
    void pass_on(const Url& url, const Provenance& provenance);
    void add_by_site(std::span<const Url* const> outlinks, const Provenance& provenance);

    RunContext& run_;
    Coordinator& coordinator_;
    std::function<void(SiteId)> has_work_;
    const CrawlSettings& settings_;
    sql::Database& database_;
    Frontier frontier_;
    CrawlScope scope_;
    SkippedUrls skipped_;
    std::uint64_t queued_ = 0;
};

}  // namespace amble::crawl
