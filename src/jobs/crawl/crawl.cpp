#include "jobs/crawl/crawl.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/store/good_copies.hpp"
#include "jobs/crawl/crawl_task.hpp"
#include "jobs/crawl/resume.hpp"

namespace amble::crawl {
namespace {

/// Once this many sites have a request in memory, the others keep their next URL on disk until it
/// is due.
constexpr std::size_t most_sites_awake = 1000;

/// The URL, if its robots.txt is unread. Taken now, it would sit in memory through that request and
/// the delay after it.
std::optional<Url> at_unread_origin(const QueuedUrl& queued, const JobEnvironment& engine,
                                    const CrawlQueue& queue) {
    const auto url = Url::parse(queued.url);
    const bool is_unread =
        url && !engine.robots_reading(*url) && !engine.settings().blocklist.covers(*url);
    return is_unread && (queued.provenance.from_start || !queue.judge(outlink_to(*url, false)))
               ? url
               : std::nullopt;
}

}  // namespace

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
      pages_(engine) {
    if (engine.coordinator().holds_whole_job()) {
        resume(engine, settings, memory());
    } else {
        reconsider_pages(engine, settings, queue_);
    }
}

void Crawl::refill(SiteId site) {
    const bool takes = may_take(site);
    if (takes) {
        begin(take(site));
        engine_.want(site);
    }
    if (!takes || under_way_.size() > most_sites_awake) {
        queue_.frontier().put_away(site);
    }
    offer_room();
}

bool Crawl::may_take(SiteId site) {
    Frontier& frontier = queue_.frontier();
    const auto max_depth = engine_.settings().sites.of(engine_.sites().row(site).name).max_depth;
    if (max_depth) {
        frontier.pass_over_deeper(site, *max_depth);
    }
    const auto first_kind = frontier.first_kind(site);
    if (!first_kind || consulting_.contains(site) || !engine_.coordinator().may_work(site)) {
        return false;
    }
    if (budget_.has_room(site) || is_revisit(*first_kind)) {
        const bool rests = under_way_.size() >= most_sites_awake && resting_.let_rest(site);
        return !rests && may_take_first(site, max_depth);
    }
    // Peeking reads a batch from disk, so it is done only if the next URL may need no room.
    if (first_kind == QueuedAs::asset || budget_.any_is_unfinished() || refresh_.is_under_way()) {
        return may_take_first(site, max_depth);
    }
    budget_.turn_away(site);
    return false;
}

bool Crawl::may_take_first(SiteId site, std::optional<int> max_depth) {
    Frontier& frontier = queue_.frontier();
    const QueuedUrl* next = frontier.peek(site);
    if (!next) {
        return false;
    }
    const Provenance& provenance = next->provenance;
    if (provenance.depth > max_depth.value_or(provenance.depth)) {
        engine_.want(site);  // To pass over these too.
        return false;
    }
    if (!budget_.has_room(site) && needs_room(*next)) {
        // Revisits add no page, so a limit on pages must not keep them waiting behind new links.
        if (refresh_.is_under_way() && budget_.is_spent(site) &&
            frontier.pass_over_to_revisits(site)) {
            engine_.want(site);
        } else {
            budget_.turn_away(site);
        }
        return false;
    }
    // With a limit on pages, no site is asked for anything before it has reserved a page.
    if (under_way_.size() >= most_sites_awake && !budget_.pages_left()) {
        if (const auto url = at_unread_origin(*next, engine_, queue_)) {
            consulting_.insert(site);
            engine_.read_robots(*url, [this, site](const RobotsReading&) {
                consulting_.erase(site);
                engine_.want(site);
            });
            return false;
        }
    }
    const auto others = under_way_.find(site);
    if (others == under_way_.end()) {
        return true;
    }
    // An open request may yet clear a suspected trap. And a slow page two levels up may yet give
    // this one a smaller depth, and its links with it.
    return provenance.kind != QueuedAs::doubted &&
           (!max_depth || *others->second.begin() > provenance.depth - 2);
}

bool Crawl::needs_room(const QueuedUrl& url) const {
    const QueuedAs kind = url.provenance.kind;
    return kind != QueuedAs::asset && !is_revisit(kind) && !budget_.is_unfinished(url.key);
}

CrawlItem Crawl::take(SiteId site) {
    CrawlItem item{site, queue_.frontier().take(site)};
    item.is_reserved = needs_room(item.queued);
    if (item.is_reserved) {
        budget_.reserve(site);
    }
    Provenance& provenance = item.queued.provenance;
    if (auto page =
            is_revisit(provenance.kind) ? find_page(database_, item.queued.key) : std::nullopt) {
        provenance.kind = page->is_asset ? QueuedAs::asset : provenance.kind;
        provenance.depth = page->depth;
        provenance.from_start = page->depth == 0 && !page->is_asset;
        item.previous = std::make_shared<const PageRow>(best_copy(database_, std::move(*page)));
    }
    under_way_[site].insert(item.depth());
    return item;
}

void Crawl::begin(CrawlItem item) {
    if (!item.queued.url.starts_with("http://") && !item.queued.url.starts_with("https://")) {
        locate(item, or_throw(Start::parse(item.queued.url)));
        return;
    }
    Outlink outlink = outlink_to(Url::parse(item.queued.url).value(), item.is_asset());
    if (const auto reason = judge(item, outlink)) {
        skip(item, *reason);
    } else if (is_held_by_trap(item, outlink.url)) {
        return;
    } else if (!preferences_.purpose()) {
        fetch(std::move(item), std::move(outlink.url));
    } else {
        consulting_.insert(item.site);
        preferences_.consult(outlink.url, [this, item, url = outlink.url] {
            consulting_.erase(item.site);
            engine_.want(item.site);
            fetch(item, url);
        });
    }
}

/// This run's rules may be narrower than those of the run that queued the URL.
std::optional<Skip> Crawl::judge(const CrawlItem& item, const Outlink& outlink) const {
    const Provenance& provenance = item.queued.provenance;
    if (provenance.from_start) {
        return std::nullopt;
    }
    if (!settings_.crawls_mirrors && mirrors_.has_twin(outlink.url)) {
        return Skip::mirror;
    }
    return provenance.chain.empty() && !provenance.referrer.empty() ? queue_.judge(outlink)
                                                                    : queue_.judge_hop(outlink);
}

/// The first time, the URL goes to the end of its queue. The second time it is skipped.
bool Crawl::is_held_by_trap(CrawlItem& item, const Url& url) {
    Provenance& provenance = item.queued.provenance;
    const bool is_final = provenance.kind == QueuedAs::doubted;
    if (provenance.from_start || !item.is_reserved ||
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
        const ReadingRules rules{engine_.settings().sites.of(url.host()).identity.name,
                                 settings_.with_assets};
        pages_.fetch(std::make_unique<CrawlTask>(*this, recorder_, preferences_, std::move(url),
                                                 std::move(item), rules));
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
        if (queue_.frontier().would_gain(key_of(url.href()), 0)) {
            queue_.add(url, {.from_start = true});
        }
        settle(own, Settled::done);
    });
}

void Crawl::skip(CrawlItem& item, Skip reason) {
    ++tally_.skipped[reason];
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
    std::multiset<int>& depths = under_way_.at(item.site);
    depths.erase(depths.find(item.depth()));
    if (depths.empty()) {
        under_way_.erase(item.site);
    }
    engine_.want(item.site);
    offer_room();
}

/// Wakes the next site that waits for room in the page budget. Its refill wakes the one after it.
void Crawl::offer_room() {
    for (auto site = budget_.next_in_line(); site; site = budget_.next_in_line()) {
        engine_.want(*site);
        // One that is busy will be refilled only later, so the room is offered further.
        if (!under_way_.contains(*site) && !engine_.has_left(*site)) {
            return;
        }
    }
}

void Crawl::count(Progress& progress) const {
    progress.done = budget_.pages();
    // The queue is capped at what --max-pages still allows. At the limit, the whole queue is shown.
    const std::uint64_t room = budget_.pages_left().value_or(0);
    progress.queued = room > 0 ? std::min(queue_.queued(), room) : queue_.queued();
    progress.failed = tally_.failed();
}

bool Crawl::is_busy() const {
    return resting_.any() && (budget_.pages_left() != 0 || refresh_.is_under_way());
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

Summary Crawl::finish(const RunTotals& totals) {
    if (totals.ending == Ending::finished) {
        refresh_.end_round();
        engine_.commit();
    }
    Summary summary{
        .run = totals,
        .tally = tally_,
        .pages = budget_.pages(),
        .queued = queue_.queued(),
        .sites = engine_.sites().size(),
        .workspace = engine_.workspace().folder(),
        .archive_size = engine_.workspace().archives().total_size(),
        .failure = totals.ending == Ending::finished ? outcomes_.failure() : "",
        .traps = traps_.active_traps(),
        .mirrors = mirrors_.found(),
    };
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
