#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "engine/loop/page_budget.hpp"
#include "engine/page/page_pipeline.hpp"
#include "jobs/crawl/crawl_queue.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/crawl/owner_preferences.hpp"
#include "jobs/crawl/page_recorder.hpp"
#include "jobs/crawl/refresh.hpp"
#include "jobs/crawl/resting_sites.hpp"
#include "jobs/crawl/resume.hpp"
#include "jobs/crawl/site_outcomes.hpp"
#include "jobs/crawl/summary.hpp"
#include "jobs/crawl/traps/mirrors.hpp"
#include "jobs/crawl/traps/trap_detector.hpp"

namespace amble::crawl {

/// The job that follows links and archives pages.
///
/// An *outlink* is a URL that a page leads to. The *frontier* is the queue of URLs on disk, one for
/// each site. An *item* is a URL from when it is taken off the frontier until it is *settled*:
/// done, skipped, or left in the queue for a later run.
///
/// The life of one URL: `CrawlQueue` judges an outlink and queues it. When its site has room,
/// `refill` takes it, reserves its row under `--max-pages`, checks it against this run's rules, the
/// traps and its owner's preferences, and hands it to the page pipeline. `answered` writes its row
/// and queues its outlinks. A redirect's target is queued too, as a URL of its own.
///
/// An item leaves the frontier in the same commit that writes its row, so a crash loses no URL.
class Crawl final : public Job {
public:
    /// Called for each page's last try, before its row is committed.
    using Listener = std::function<void(const PageRow&, const PageRecorder::Answer&)>;

    /// Picks up where the workspace's last run ended. The arguments must outlive it.
    Crawl(JobEnvironment& engine, const CrawlSettings& settings);

    void listen(Listener listener) { listener_ = std::move(listener); }

    void refill(SiteId site) override;
    void count(Progress& progress) const override;
    bool is_busy() const override;

    void answered(CrawlItem& item, const PageRecorder::Answer& answer);
    void refused(CrawlItem& item, const Refusal& refusal);

    /// Call it once, after the run.
    Summary finish(const RunTotals& totals);

    // For a coordinator that hands sites in and out.
    CrawlState memory() { return {queue_, budget_, outcomes_, traps_, mirrors_, refresh_}; }
    bool is_under_way(SiteId site) const { return under_way_.contains(site); }
    /// Whether it will ask for the site again by itself.
    bool comes_back_to(SiteId site) const {
        return resting_.is_resting(site) || consulting_.contains(site) || budget_.awaits_room(site);
    }
    /// The sites that have skipped a queued URL since the last call.
    std::unordered_set<SiteId> take_skippers() { return std::exchange(skippers_, {}); }
    /// Forgets a site that has nothing under way.
    void drop(SiteId site) {
        queue_.drop(site);
        resting_.forget(site);
    }
    /// Lets the sites that wait for room under `--max-pages` use what there is.
    void offer_room();

private:
    /// `stays_queued` is for a URL that could not be requested in this run.
    enum class Settled { done, skipped, stays_queued };

    // Taking URLs off the frontier: crawl.cpp.
    bool may_take(SiteId site);
    bool may_take_first(SiteId site, std::optional<int> max_depth);
    bool needs_room(const QueuedUrl& url) const;
    CrawlItem take(SiteId site);
    void begin(CrawlItem item);
    std::optional<Skip> judge(const CrawlItem& item, const Outlink& outlink) const;
    bool is_held_by_trap(CrawlItem& item, const Url& url);
    void fetch(CrawlItem item, Url url);
    void locate(const CrawlItem& item, const Start& start);
    void skip(CrawlItem& item, Skip reason);
    void settle(CrawlItem& item, Settled how);
    Limit limit_of(SiteId site) const;

    // What replies mean: crawl_replies.cpp.
    NewOutlinks sift(const CrawlItem& item, const PageRecorder::Answer& answer);
    void note_mirror(const Url& url, const PageRow& page);
    void land_start(const PageRecorder::Answer& answer);
    void follow_redirect(const CrawlItem& item, const Url& target);

    JobEnvironment& engine_;
    const CrawlSettings& settings_;
    sql::Database& database_;
    CrawlQueue queue_;
    PageBudget budget_;
    SiteOutcomes outcomes_;
    OwnerPreferences preferences_;
    PageRecorder recorder_;
    traps::TrapDetector traps_;
    traps::Mirrors mirrors_;
    Refresh refresh_;
    RestingSites resting_;
    Tally tally_;
    Listener listener_;
    PagePipeline pages_;
    /// The depths of the URLs that each site has under way.
    std::unordered_map<SiteId, std::multiset<int>> under_way_;
    std::unordered_set<SiteId> skippers_;
    /// Sites whose next URL waits for robots.txt or the owner's other preferences to be fetched.
    std::unordered_set<SiteId> consulting_;
};

}  // namespace amble::crawl
