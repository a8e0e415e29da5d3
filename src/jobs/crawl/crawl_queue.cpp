#include "jobs/crawl/crawl_queue.hpp"

#include <algorithm>

#include "engine/store/start_rows.hpp"
#include "formats/url/query.hpp"

namespace amble::crawl {

CrawlQueue::CrawlQueue(RunContext& run, Coordinator& coordinator, const CrawlSettings& settings,
                       std::function<void(SiteId)> has_work)
    : run_(run),
      coordinator_(coordinator),
      has_work_(std::move(has_work)),
      settings_(settings),
      database_(run.database()),
      frontier_(database_),
      scope_(run.settings().scope) {
    std::vector<std::string> hosts = load_landings(database_);
    for (const Start& start : load_starts(database_)) {
        hosts.emplace_back(start.url.host());
    }
    for (const std::string& host : hosts) {
        scope_.add(host);
        run_.sites().treat_as_named(host);
    }
}

bool CrawlQueue::add_starts() {
    bool any_is_new = false;
    for (const Start& start : run_.settings().starts) {
        if (!save_start(database_, start)) {
            continue;
        }
        any_is_new = true;
        scope_.add(start.url.host());
        // A bare host name is queued as it is. Its scheme is found when it is taken.
        const std::string text = start.to_string();
        if (frontier_.would_gain(key_of(text), 0)) {
            add_to_site(run_.sites().id_of(start.url.host()), {.from_start = true},
                        std::array{std::string_view(text)});
        }
    }
    return any_is_new;
}

void CrawlQueue::add_landing(std::string_view host) {
    scope_.add(host);
    run_.sites().treat_as_named(host);
    save_landing(database_, host);
    coordinator_.note_landing(host);
}

std::optional<Skip> CrawlQueue::judge(const Outlink& outlink) const {
    const std::optional<Skip> reason = judge_hop(outlink);
    const bool has_query = !outlink.is_asset && outlink.url.query();
    return !reason && has_query && !settings_.follows_queries ? Skip::query : reason;
}

std::optional<Skip> CrawlQueue::judge_hop(const Outlink& outlink) const {
    if (!scope_.contains(outlink.url.host())) {
        return Skip::out_of_scope;
    }
    // --include-url picks pages; what those embed seldom matches it.
    const UrlPatterns& filter = run_.settings().sites.of(outlink.url.host()).filter;
    if (outlink.is_asset ? filter.excludes(outlink.url.href())
                         : !filter.passes(outlink.url.href())) {
        return Skip::filtered;
    }
    if (outlink.skip || outlink.is_asset) {
        return outlink.skip;
    }
    if (is_action(outlink.url)) {
        return Skip::action;
    }
    return is_search(outlink.url) ? std::optional(Skip::search) : std::nullopt;
}

std::optional<Skip> CrawlQueue::judge_start_hop(const Outlink& outlink) const {
    const bool is_excluded =
        run_.settings().sites.of(outlink.url.host()).filter.excludes(outlink.url.href());
    return is_excluded ? Skip::filtered : outlink.skip;
}

void CrawlQueue::skip(const Outlink& outlink, Skip reason) {
    frontier_.skip(outlink.key, static_cast<int>(reason));
}

NewOutlinks CrawlQueue::sift(std::span<const Outlink> outlinks, int depth) {
    NewOutlinks taken;
    for (const Outlink& outlink : outlinks) {
        // An asset is part of its page, so it is no deeper.
        if (!frontier_.would_gain(outlink.key, outlink.is_asset ? depth : depth + 1)) {
            continue;
        }
        if (const auto reason = judge(outlink)) {
            skip(outlink, *reason);
        } else {
            (outlink.is_asset ? taken.assets : taken.pages).push_back(&outlink.url);
        }
    }
    return taken;
}

void CrawlQueue::add_outlinks(const NewOutlinks& outlinks, const std::string& referrer, int depth,
                              std::optional<TrapKey> trap) {
    if (!outlinks.pages.empty()) {
        add_by_site(
            outlinks.pages,
            {.kind = QueuedAs::link, .depth = depth + 1, .referrer = referrer, .trap = trap});
    }
    if (!outlinks.assets.empty()) {
        add_by_site(outlinks.assets,
                    {.kind = QueuedAs::asset, .depth = depth, .referrer = referrer});
    }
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
    frontier_.add_elsewhere(key_of(url.href()), provenance.depth);
    coordinator_.pass_on(url, provenance);
}

void CrawlQueue::receive(SiteId site, const Provenance& provenance,
                         std::span<const std::string_view> urls) {
    std::vector<std::string_view> news;
    for (const std::string_view url : urls) {
        const UrlKey key = key_of(url);
        const bool is_taken = frontier_.is_taken(key);
        if (provenance.from_start ? !is_taken : frontier_.would_gain_here(key, provenance.depth)) {
            news.push_back(url);
        } else if (const auto parsed = provenance.from_start ? Url::parse(url) : std::nullopt) {
            add_landing(parsed->host());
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
