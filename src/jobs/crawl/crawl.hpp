#pragma once

#include <unordered_map>
#include <unordered_set>

#include "engine/loop/page_budget.hpp"
#include "engine/page/page_pipeline.hpp"
#include "jobs/crawl/browser_files.hpp"
#include "jobs/crawl/crawl_queue.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/crawl/crawl_task.hpp"
#include "jobs/crawl/last_tries.hpp"
#include "jobs/crawl/owner_preferences.hpp"
#include "jobs/crawl/page_recorder.hpp"
#include "jobs/crawl/refresh.hpp"
#include "jobs/crawl/resting_sites.hpp"
#include "jobs/crawl/resume.hpp"
#include "jobs/crawl/site_outcomes.hpp"
#include "jobs/crawl/sitemaps.hpp"
#include "jobs/crawl/summary.hpp"
#include "jobs/crawl/time_reserve.hpp"
#include "jobs/crawl/traps/mirrors.hpp"
#include "jobs/crawl/traps/trap_detector.hpp"
#include "jobs/crawl/under_way.hpp"

namespace amble::crawl {

/// The job that follows links and archives pages.
///
/// An *outlink* is a URL that a page leads to: by a link, or as an *embed*, which the page needs in
/// order to be shown. A *document* is a linked file that is not HTML. The *frontier* is the queue
/// of URLs on disk, one for each site. An *item* is a URL from when it is taken off the frontier
/// until it is *settled*: done, skipped, or left in the queue for a later run.
///
/// The life of one URL: `CrawlQueue` judges an outlink and queues it. When its site has room,
/// `refill` takes it, reserves its row under `--max-pages`, checks it against this run's rules, the
/// traps and its owner's preferences, and hands it to the page pipeline. `answered` writes its row
/// and queues its outlinks. A redirect's target is queued too, as a URL of its own.
///
/// An item leaves the frontier in the same commit that writes its row, so a crash loses no URL.
class Crawl final : public Job, TaskOwner {
public:
    /// Called for each page's last try, before its row is committed.
    using Listener = std::function<void(const PageRow&, const PageRecorder::Answer&)>;

    /// Picks up where the workspace's last run ended. The arguments must outlive it.
    Crawl(JobEnvironment& engine, const CrawlSettings& settings);

    void listen(Listener listener) { listener_ = std::move(listener); }

    void refill(SiteId site) override;
    void count(Progress& progress) const override;
    bool is_busy() const override;
    void site_was_left(SiteId site) override { make_last_tries(site); }
    bool is_in_scope(const Url& url) const override { return queue_.scope().contains(url); }

    /// Call it once. `run` runs the engine. If that ends offline, the summary has it as its
    /// failure.
    Summary finish_after(const std::function<RunTotals()>& run);
    /// The same for a run that has ended in any other way.
    Summary finish(const RunTotals& totals);

    // For a coordinator that hands sites in and out.
    CrawlState memory() {
        return {queue_, budget_, outcomes_, traps_, mirrors_, refresh_, sitemaps_};
    }
    bool is_under_way(SiteId site) const {
        return under_way_.has(site) || sitemaps_.is_reading(site);
    }
    /// Whether it will ask for the site again by itself.
    bool comes_back_to(SiteId site) const;
    /// The site whose page had a file of this one fetched for the browser, or else itself.
    SiteId asker_of(SiteId site) const { return browser_files_.asker_of(site); }
    /// The sites that have left something undone since the last call, which another run may do.
    std::unordered_set<SiteId> take_skippers() { return std::exchange(skippers_, {}); }
    /// Forgets a site that has nothing under way.
    void drop(SiteId site);
    /// Lets the sites that wait for room under `--max-pages` use what there is.
    void offer_room();

private:
    /// `stays_queued` is for a URL that could not be requested in this run.
    enum class Settled { done, skipped, stays_queued };

    // Which of a site's URLs goes next: crawl_order.cpp.
    std::optional<Lane> next_lane(SiteId site);
    void put_off(CrawlItem& item) override;
    void make_last_tries(SiteId site);
    bool may_have_page(SiteId site);
    const QueuedUrl* next_page(SiteId site);
    bool is_time_for_embeds(SiteId site);
    bool is_prepared_for(SiteId site, const QueuedUrl& next);
    bool has_its_turn(SiteId site, const Provenance& next) const;
    bool browser_has_room(SiteId site);
    bool needs_room(const QueuedUrl& url) const;
    std::optional<int> max_depth_of(SiteId site) const;

    // From the frontier to the pipeline, and the end of the run: crawl.cpp.
    CrawlItem take(SiteId site, Lane lane);
    void recall(CrawlItem& item);
    void begin(CrawlItem item);
    std::optional<Skip> judge(const CrawlItem& item, const Outlink& outlink) const;
    bool is_held_by_trap(CrawlItem& item, const Url& url);
    void fetch(CrawlItem item, Url url);
    void locate(const CrawlItem& item, const Start& start);
    void skip(CrawlItem& item, Skip reason);
    void settle(CrawlItem& item, Settled how);
    Limit limit_of(SiteId site) const;

    // What replies mean: crawl_replies.cpp.
    void answered(CrawlItem& item, const PageRecorder::Answer& answer) override;
    void refused(CrawlItem& item, const Refusal& refusal) override;
    Role count_as(CrawlItem& item, Role role);
    NewOutlinks sift(const PageRow& page, const PageRecorder::Answer& answer);
    traps::Verdict learn(const CrawlItem& item, const PageRecorder::Answer& answer,
                         const NewOutlinks& outlinks);
    void note_page(const CrawlItem& item, const PageRow& page, const PageRecorder::Answer& answer);
    void note_mirror(const Url& url, const PageRow& page);
    void land_start(const CrawlItem& item, const PageRecorder::Answer& answer);
    Outlink hop_to(const CrawlItem& item, Url target) const;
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
    Sitemaps sitemaps_;
    TimeReserve time_;
    TaskContext task_context_;
    BrowserFiles browser_files_;
    PagePipeline pages_;
    UnderWay under_way_;
    LastTries last_tries_;
    /// Sites whose pages wait for the browser, and those that have no time for another.
    std::unordered_set<SiteId> awaiting_browser_;
    std::unordered_set<SiteId> out_of_time_;
    std::unordered_set<SiteId> skippers_;
    /// Sites whose next URL waits for robots.txt or the owner's other preferences to be fetched.
    std::unordered_set<SiteId> consulting_;
};

}  // namespace amble::crawl
