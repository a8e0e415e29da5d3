#include "jobs/crawl/crawl.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/store/good_copies.hpp"
#include "jobs/crawl/crawl_task.hpp"
#include "jobs/crawl/resume.hpp"

namespace amble::crawl {

Crawl::Crawl(JobEnvironment& engine, const CrawlSettings& settings)
    : engine_(engine),
      settings_(settings),
      database_(engine.database()),
      queue_(engine, engine.coordinator(), settings, [&engine](SiteId site) { engine.want(site); }),
      budget_(engine),
      outcomes_(engine, engine.sites()),
      preferences_(engine, engine, settings),
      recorder_(engine, preferences_.purpose()),
      traps_(database_, queue_.frontier(), settings.trap_limit, engine.loop().now()),
      mirrors_(engine.workspace(), queue_.frontier()),
      refresh_(engine, settings, queue_, engine.loop().now()),
      resting_(engine, engine.loop()),
      sitemaps_(engine, settings, queue_, preferences_),
      time_(engine.settings().max_time, engine.loop().now()),
      task_context_{engine, settings, recorder_, preferences_},
      browser_files_(task_context_, queue_, refresh_, tally_),
      pages_(engine, read_render_settings(engine.settings()), &browser_files_) {
    if (engine.coordinator().holds_whole_job()) {
        resume(engine, settings, memory());
    } else {
        reconsider_pages(engine, settings, queue_);
    }
}

CrawlItem Crawl::take(SiteId site, Lane lane) {
    CrawlItem item{site, queue_.frontier().take(site, lane)};
    item.stage = stage_of(item.queued.provenance.kind);
    item.is_reserved = needs_room(item.queued);
    if (item.is_reserved) {
        budget_.reserve(site);
    } else if (!item.is_embed() || budget_.is_unfinished(item.queued.key)) {
        recall(item);
    }
    under_way_.add(item);
    return item;
}

/// For a URL that has its row.
void Crawl::recall(CrawlItem& item) {
    Provenance& provenance = item.queued.provenance;
    std::optional<PageRow> page = find_page(database_, item.queued.key);
    item.is_known = true;
    // Another worker may have the row.
    item.is_counted =
        page ? !page->is_asset : !item.is_embed() && provenance.kind != QueuedAs::document;
    if (page && is_revisit(provenance.kind)) {
        provenance.kind = page->is_embed() ? QueuedAs::asset : provenance.kind;
        provenance.depth = page->depth;
        provenance.from_start = page->is_start();
        item.previous = std::make_shared<const PageRow>(best_copy(database_, std::move(*page)));
    }
}

void Crawl::begin(CrawlItem item) {
    if (!item.queued.url.starts_with("http://") && !item.queued.url.starts_with("https://")) {
        locate(item, or_throw(Start::parse(item.queued.url)));
        return;
    }
    Url url = Url::parse(item.queued.url).value();
    if (item.is_embed()) {
        item.frame_depth = depth_as_frame(url, item.queued.provenance, queue_.scope(), database_);
    }
    Outlink outlink =
        item.is_embed() ? embed_of(std::move(url)) : link_to(std::move(url), settings_.takes);
    if (const auto reason = judge(item, outlink)) {
        skip(item, *reason);
    } else if (is_held_by_trap(item, outlink.url)) {
        return;
    } else if (!preferences_.purpose()) {
        fetch(std::move(item), std::move(outlink.url));
    } else {
        consulting_.insert(item.site);
        preferences_.consult(outlink.url, [this, item, allowed = outlink.url] {
            consulting_.erase(item.site);
            engine_.want(item.site);
            fetch(item, allowed);
        });
    }
}

/// This run's rules may be narrower than those of the run that queued the URL.
std::optional<Skip> Crawl::judge(const CrawlItem& item, const Outlink& outlink) const {
    const Provenance& provenance = item.queued.provenance;
    if (provenance.from_start) {
        return std::nullopt;
    }
    // A replay asks for an embed by the name that its page has for it.
    if (!settings_.crawls_mirrors && !item.is_embed() && mirrors_.has_twin(outlink.url)) {
        return Skip::mirror;
    }
    if (!item.is_embed() && (item.is_known || queue_.frontier().is_listed(outlink.key))) {
        return queue_.judge_listed(outlink);
    }
    return provenance.chain.empty() && !provenance.referrer.empty() ? queue_.judge(outlink)
                                                                    : queue_.judge_hop(outlink);
}

/// The first time, the URL goes to the end of its queue. The second time it is skipped.
bool Crawl::is_held_by_trap(CrawlItem& item, const Url& url) {
    Provenance& provenance = item.queued.provenance;
    const bool is_final = provenance.kind == QueuedAs::doubted;
    if (provenance.from_start || !item.is_reserved ||
        queue_.frontier().is_listed(item.queued.key) ||
        !traps_.holding({item.site, url, provenance}, is_final)) {
        return false;
    }
    if (is_final) {
        skip(item, Skip::trap);
    } else {
        provenance.kind = QueuedAs::doubted;
        queue_.add(url, provenance);
        settle(item, Settled::done);
    }
    return true;
}

void Crawl::fetch(CrawlItem item, Url url) {
    const robots::UsagePreferences preferences =
        preferences_.purpose() ? preferences_.preferences_for(url) : robots::UsagePreferences{};
    if (!preferences_.withhold(preferences)) {
        Request request = request_for(std::move(url), item, task_context_);
        TaskOwner& owner = *this;
        pages_.fetch(
            std::make_unique<CrawlTask>(owner, task_context_, std::move(request), std::move(item)));
        return;
    }
    const std::string reason = fmt::format("the owner of {} withholds it from --purpose {}",
                                           url.href(), name_of(*preferences_.purpose()));
    item.queued.provenance.from_start ? engine_.log().warn(reason) : engine_.log().info(reason);
    if (item.previous) {
        recorder_.withdraw(*item.previous, preferences);
    }
    skip(item, Skip::withheld);
}

void Crawl::locate(const CrawlItem& item, const Start& start) {
    engine_.locate(start, [this, own = item](const Url& url, const RobotsReading& robots) mutable {
        if (robots.failure) {
            refused(own, *robots.failure);
            return;
        }
        queue_.add_landing(url.host());
        if (queue_.frontier().would_gain(key_of(url.href()), QueuedAs::link, 0)) {
            queue_.add(url, {.from_start = true});
        }
        settle(own, Settled::done);
    });
}

void Crawl::skip(CrawlItem& item, Skip reason) {
    ++tally_.skipped[reason];
    queue_.note_gap(item.queued.url, reason);
    skippers_.insert(item.site);
    settle(item, Settled::skipped);
}

void Crawl::settle(CrawlItem& item, Settled how) {
    // A skipped URL is kept too: the next run may find other rules, or have other flags.
    queue_.frontier().settle(item.queued, how != Settled::done);
    if (how != Settled::stays_queued) {
        queue_.count_out(item.site);
    }
    if (std::exchange(item.is_reserved, false)) {
        budget_.release(item.site);
    }
    under_way_.remove(item);
    engine_.want(item.site);
    if (!awaiting_browser_.empty()) {
        engine_.want(awaiting_browser_.extract(awaiting_browser_.begin()).value());
    }
    offer_room();
}

void Crawl::count(Progress& progress) const {
    const bool is_refreshing =
        refresh_.is_under_way() && queue_.queued() > 0 && engine_.coordinator().holds_whole_job();
    progress.done = is_refreshing ? refresh_.pages_reached() : budget_.pages();
    // The queue is capped at what --max-pages still allows. At the limit, the whole queue is shown.
    const std::uint64_t room = is_refreshing ? 0 : budget_.pages_left().value_or(0);
    progress.queued = room > 0 ? std::min(queue_.queued(), room) : queue_.queued();
    progress.failed = tally_.failed();
}

bool Crawl::is_busy() const {
    const bool may_go_on =
        budget_.pages_left() != 0 || refresh_.is_under_way() || settings_.takes.embeds;
    return (resting_.any() && may_go_on) || !out_of_time_.empty();
}

bool Crawl::comes_back_to(SiteId site) const {
    return resting_.is_resting(site) || consulting_.contains(site) || budget_.awaits_room(site) ||
           sitemaps_.is_reading(site) || awaiting_browser_.contains(site) ||
           out_of_time_.contains(site);
}

void Crawl::drop(SiteId site) {
    queue_.drop(site);
    resting_.forget(site);
    sitemaps_.forget(site);
    awaiting_browser_.erase(site);
    out_of_time_.erase(site);
}

Limit Crawl::limit_of(SiteId site) const {
    if (queue_.frontier().waiting(site) == 0 || engine_.has_left(site)) {
        return Limit::none;
    }
    if (budget_.has_room(site)) {
        return Limit::depth;
    }
    const auto& per_site = engine_.settings().site_max_pages;
    const bool is_at_general_limit =
        per_site.general && per_site.of(engine_.sites().row(site).name) == per_site.general;
    return is_at_general_limit && budget_.pages_left() != 0 ? Limit::pages_per_site : Limit::pages;
}

Summary Crawl::finish_after(const std::function<RunTotals()>& run) {
    try {
        return finish(run());
    } catch (const Offline& offline) {
        Summary summary = finish(offline.totals);
        summary.failure = offline.error().message();
        return summary;
    }
}

Summary Crawl::finish(const RunTotals& totals) {
    const auto& browser_failure = pages_.browser_failure();
    const bool is_finished = totals.ending == Ending::finished;
    if (is_finished && !browser_failure) {
        refresh_.end_round();
    }
    queue_.skipped().save_counts();
    engine_.commit();
    Summary summary{
        .run = totals,
        .tally = tally_,
        .pages = budget_.pages(),
        .queued = queue_.queued(),
        .sites = engine_.sites().size(),
        .workspace = engine_.workspace().folder(),
        .archive_size = engine_.workspace().archives().total_size(),
        .failure = is_finished ? outcomes_.failure() : "",
        .traps = traps_.active_traps(),
        .mirrors = mirrors_.found(),
        .login_warnings = engine_.login_warnings(),
    };
    if (browser_failure) {
        summary.failure = browser_failure->message();
        summary.lacks_browser = true;
    }
    // A cluster's are in its database.
    if (engine_.coordinator().holds_whole_job()) {
        summary.take_findings(database_, refresh_.is_under_way());
    }
    for (const SkipName& name : skip_names) {
        summary.tally.skipped[name.reason] +=
            queue_.frontier().skipped(static_cast<int>(name.reason));
    }
    for (SiteId site; site.value < engine_.sites().size(); ++site.value) {
        const SiteRow& row = engine_.sites().row(site);
        if (!row.reason.empty()) {
            summary.left.push_back({row.name, row.reason});
        }
        summary.limit = std::max(summary.limit, limit_of(site));
    }
    for (const traps::Trap& trap : summary.traps) {
        engine_.log().info(fmt::format("a trap was ended at {}: {}, such as {}", trap.pattern,
                                       traps::words_for(trap.kind), trap.example));
    }
    engine_.log().flush();
    return summary;
}

}  // namespace amble::crawl
