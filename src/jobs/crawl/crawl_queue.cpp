#include "jobs/crawl/crawl_queue.hpp"

#include <algorithm>

#include "engine/render/trackers.hpp"
#include "engine/store/start_rows.hpp"
#include "formats/url/query.hpp"

namespace amble::crawl {

Finder Finder::of(const PageRow& page) {
    return {page.url, page.depth + 1, page.is_embed() ? page.depth + 1 : 0, page.notes.trap};
}

CrawlQueue::CrawlQueue(RunContext& run, Coordinator& coordinator, const CrawlSettings& settings,
                       std::function<void(SiteId)> has_work)
    : run_(run),
      coordinator_(coordinator),
      has_work_(std::move(has_work)),
      settings_(settings),
      database_(run.database()),
      frontier_(database_),
      scope_(settings.scope, database_),
      skipped_(database_) {
    for (const std::string& landing : load_landings(database_)) {
        run_.sites().treat_as_named(host_of_landing(landing));
    }
    for (const Start& start : load_starts(database_)) {
        run_.sites().treat_as_named(start.url.host());
    }
    // A cluster's worker has no starts in its workspace.
    if (!coordinator.holds_whole_job()) {
        for (const Start& start : run.settings().starts) {
            scope_.add_start(start.url);
        }
    }
}

bool CrawlQueue::add_starts() {
    bool any_is_new = false;
    for (const Start& start : run_.settings().starts) {
        if (!save_start(database_, start)) {
            continue;
        }
        any_is_new = true;
        scope_.add_start(start.url);
        // A bare host name is queued as it is. Its scheme is found when it is taken.
        const std::string text = start.to_string();
        if (frontier_.would_gain(key_of(text), QueuedAs::link, 0)) {
            add_to_site(run_.sites().id_of(start.url.host()), {.from_start = true},
                        std::array{std::string_view(text)});
        }
    }
    return any_is_new;
}

bool CrawlQueue::add_landing(std::string_view landing) {
    run_.sites().treat_as_named(host_of_landing(landing));
    save_landing(database_, landing);
    coordinator_.note_landing(landing);
    return scope_.add(landing);
}

std::optional<Skip> CrawlQueue::judge(const Outlink& outlink) const {
    const std::optional<Skip> reason = judge_hop(outlink);
    const bool has_query = !outlink.is_embed() && outlink.url.query();
    return !reason && has_query && !settings_.follows_queries ? Skip::query : reason;
}

std::optional<Skip> CrawlQueue::judge_hop(const Outlink& outlink) const {
    if (outlink.is_embed()) {
        return judge_embed(outlink);
    }
    const std::optional<Skip> reason = judge_listed(outlink);
    const bool would_follow = !reason || reason == Skip::nofollow;
    return would_follow && is_search(outlink.url) ? Skip::search : reason;
}

std::optional<Skip> CrawlQueue::judge_listed(const Outlink& outlink) const {
    if (!scope_.contains(outlink.url)) {
        return Skip::out_of_scope;
    }
    if (!run_.settings().sites.of(outlink.url.host()).filter.passes(outlink.url.href())) {
        return Skip::filtered;
    }
    return is_action(outlink.url) ? Skip::action : outlink.skip;
}

std::optional<Skip> CrawlQueue::judge_embed(const Outlink& embed) const {
    const Url& url = embed.url;
    // --include-url picks pages; what those embed seldom matches it.
    if (!settings_.takes.embeds ||
        run_.settings().sites.of(url.host()).filter.excludes(url.href())) {
        return Skip::filtered;
    }
    // An analytics company may archive its own site.
    if (render::is_collection_request("GET", url) ||
        (render::is_tracking_service(url) &&
         (settings_.scope == Scope::any || !scope_.contains(url)))) {
        return Skip::tracker;
    }
    return is_action(url) ? Skip::action : embed.skip;
}

std::optional<Skip> CrawlQueue::judge_start_hop(const Outlink& outlink) const {
    const bool is_excluded =
        run_.settings().sites.of(outlink.url.host()).filter.excludes(outlink.url.href());
    // Where the user points, even an archive is wanted.
    const bool takes_any_file = settings_.takes.whole_site && outlink.skip == Skip::not_a_page;
    if (is_excluded) {
        return Skip::filtered;
    }
    return takes_any_file ? std::nullopt : outlink.skip;
}

void CrawlQueue::skip(const Outlink& outlink, Skip reason) {
    if (frontier_.skip(outlink.key, static_cast<int>(reason))) {
        note_gap(outlink.url.href(), reason);
    }
}

void CrawlQueue::note_gap(std::string_view url, Skip reason) {
    if (const GapCause cause = gap_for(reason, settings_.takes.whole_site);
        cause != GapCause::none) {
        skipped_.add(url, cause);
    }
}

NewOutlinks CrawlQueue::sift(std::span<const Outlink> outlinks, const Finder& finder) {
    NewOutlinks taken;
    for (const Outlink& outlink : outlinks) {
        if (!frontier_.would_gain(outlink.key, outlink.kind, finder.link_depth)) {
            continue;
        }
        if (const auto reason = judge(outlink)) {
            skip(outlink, *reason);
        } else if (!outlink.is_embed()) {
            (outlink.kind == QueuedAs::link ? taken.pages : taken.documents)
                .push_back(&outlink.url);
        } else if (finder.embed_depth > deepest_embed) {
            skip(outlink, Skip::trap);
        } else {
            taken.embeds.push_back(&outlink.url);
        }
    }
    return taken;
}

void CrawlQueue::add_outlinks(const NewOutlinks& outlinks, const Finder& finder) {
    const auto add_all = [&](const std::vector<const Url*>& urls, QueuedAs kind, int depth) {
        if (!urls.empty()) {
            add_by_site(urls, {.kind = kind,
                               .depth = depth,
                               .referrer = finder.referrer,
                               .trap = kind == QueuedAs::link ? finder.trap : std::nullopt});
        }
    };
    add_all(outlinks.pages, QueuedAs::link, finder.link_depth);
    add_all(outlinks.documents, QueuedAs::document, finder.link_depth);
    add_all(outlinks.embeds, QueuedAs::asset, finder.embed_depth);
}

void CrawlQueue::add_listed(std::span<const Outlink> outlinks, const std::string& sitemap,
                            QueuedAs kind) {
    std::vector<const Url*> urls;
    for (const Outlink& outlink : outlinks) {
        if (!frontier_.would_gain(outlink.key, kind, 1)) {
            continue;
        }
        if (const auto reason = judge_listed(outlink)) {
            skip(outlink, *reason);
        } else {
            urls.push_back(&outlink.url);
        }
    }
    add_by_site(urls, {.kind = kind, .depth = 1, .referrer = sitemap});
}

void CrawlQueue::add_by_site(std::span<const Url* const> outlinks, const Provenance& provenance) {
    std::vector<std::pair<SiteId, std::string_view>> urls;
    std::string_view host;
    std::optional<SiteId> site;
    for (const Url* url : outlinks) {
        // Finding a host's domain is slow, and most links have the host of the one before.
        if (std::exchange(host, url->host()) != url->host()) {
            site = coordinator_.site_of(host);
        }
        if (site) {
            urls.emplace_back(*site, url->href());
        } else {
            pass_on(*url, provenance);
        }
    }
    std::ranges::stable_sort(urls, {}, &std::pair<SiteId, std::string_view>::first);
    std::vector<std::string_view> of_one_site;
    for (std::size_t i = 0; i < urls.size(); ++i) {
        of_one_site.push_back(urls[i].second);
        if (i + 1 == urls.size() || urls[i + 1].first != urls[i].first) {
            add_to_site(urls[i].first, provenance, of_one_site);
            of_one_site.clear();
        }
    }
}

void CrawlQueue::add(const Url& url, const Provenance& provenance) {
    add_by_site(std::array{&url}, provenance);
}

void CrawlQueue::pass_on(const Url& url, const Provenance& provenance) {
    frontier_.add_elsewhere(key_of(url.href()), provenance.kind, provenance.depth);
    coordinator_.pass_on(url, provenance);
}

void CrawlQueue::receive(SiteId site, const Provenance& provenance,
                         std::span<const std::string_view> urls) {
    std::vector<std::string_view> news;
    for (const std::string_view url : urls) {
        const UrlKey key = key_of(url);
        const bool is_taken = frontier_.is_taken(key);
        if (provenance.from_start
                ? !is_taken
                : frontier_.would_gain_here(key, provenance.kind, provenance.depth)) {
            news.push_back(url);
        } else if (const auto parsed = provenance.from_start ? Url::parse(url) : std::nullopt) {
            add_landing(scope_.landing_at(*parsed));
        }
    }
    if (!news.empty()) {
        add_to_site(site, provenance, news);
    }
}

void CrawlQueue::drop(SiteId site) {
    frontier_.drop(site);
    queued_ -= std::exchange(run_.sites().edit(site).queued, 0);
}

void CrawlQueue::add_to_site(SiteId site, const Provenance& provenance,
                             std::span<const std::string_view> urls) {
    const std::uint64_t before = frontier_.waiting(site);
    coordinator_.note_queued(site, provenance, urls, frontier_);
    frontier_.add(site, provenance, urls);
    const std::uint64_t added = frontier_.waiting(site) - before;
    run_.sites().edit(site).queued += added;
    queued_ += added;
    has_work_(site);
}

void CrawlQueue::load() {
    frontier_.load();
    for (SiteId site; site.value < run_.sites().size(); ++site.value) {
        const std::uint64_t waiting = frontier_.waiting(site);
        if (run_.sites().row(site).queued != waiting) {
            run_.sites().edit(site).queued = waiting;
        }
        queued_ += waiting;
        if (waiting > 0) {
            has_work_(site);
        }
    }
}

void CrawlQueue::count_out(SiteId site) {
    --run_.sites().edit(site).queued;
    --queued_;
}

}  // namespace amble::crawl
