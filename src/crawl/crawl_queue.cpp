#include "crawl/crawl_queue.hpp"

#include <algorithm>

#include "store/start_rows.hpp"

namespace amble::crawl {

CrawlQueue::CrawlQueue(Engine& engine)
    : engine_(engine),
      database_(engine.workspace().database()),
      frontier_(database_),
      scope_(engine.settings().scope) {
    std::vector<std::string> hosts = load_landings(database_);
    for (const Start& start : load_starts(database_)) {
        hosts.emplace_back(start.url.host());
    }
    for (const std::string& host : hosts) {
        scope_.add(host);
        engine_.sites().treat_as_named(host);
    }
}

bool CrawlQueue::add_starts() {
    bool any_is_new = false;
    for (const Start& start : engine_.settings().starts) {
        if (!save_start(database_, start)) {
            continue;
        }
        any_is_new = true;
        scope_.add(start.url.host());
        // A bare name waits as it is, until its turn comes to find out its scheme.
        const std::string text = start.to_string();
        if (frontier_.would_gain(key_of(text), 0)) {
            add_to_site(engine_.sites().id_of(start.url.host()), {.from_start = true},
                        std::array{std::string_view(text)});
        }
    }
    return any_is_new;
}

void CrawlQueue::add_landing(std::string_view host) {
    scope_.add(host);
    engine_.sites().treat_as_named(host);
    save_landing(database_, host);
}

std::optional<Skip> CrawlQueue::judge(const Lead& lead) const {
    if (!scope_.contains(lead.url.host())) {
        return Skip::out_of_scope;
    }
    // --include-url picks pages; what those embed seldom matches it.
    const UrlFilter& filter = engine_.settings().sites.of(lead.url.host()).filter;
    if (lead.is_asset ? filter.excludes(lead.url.href()) : !filter.passes(lead.url.href())) {
        return Skip::filtered;
    }
    return lead.skip;
}

std::optional<Skip> CrawlQueue::judge_start_hop(const Lead& lead) const {
    const bool is_excluded =
        engine_.settings().sites.of(lead.url.host()).filter.excludes(lead.url.href());
    return is_excluded ? Skip::filtered : lead.skip;
}

void CrawlQueue::skip(const Lead& lead, Skip reason) {
    frontier_.skip(lead.key, static_cast<int>(reason));
}

void CrawlQueue::add_leads(std::span<const Lead> leads, const std::string& referrer, int depth) {
    std::vector<std::pair<SiteId, std::string_view>> pages;
    std::vector<std::pair<SiteId, std::string_view>> assets;
    for (const Lead& lead : leads) {
        // An asset is part of its page, so it is no deeper.
        if (!frontier_.would_gain(lead.key, lead.is_asset ? depth : depth + 1)) {
            continue;
        }
        if (const auto reason = judge(lead)) {
            skip(lead, *reason);
        } else {
            (lead.is_asset ? assets : pages)
                .emplace_back(engine_.sites().id_of(lead.url.host()), lead.url.href());
        }
    }
    add_by_site(std::move(pages),
                {.kind = QueuedAs::link, .depth = depth + 1, .referrer = referrer});
    add_by_site(std::move(assets), {.kind = QueuedAs::asset, .depth = depth, .referrer = referrer});
}

void CrawlQueue::add_by_site(std::vector<std::pair<SiteId, std::string_view>> urls,
                             const Provenance& provenance) {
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
    add_to_site(engine_.sites().id_of(url.host()), provenance,
                std::array{std::string_view(url.href())});
}

void CrawlQueue::add_to_site(SiteId site, const Provenance& provenance,
                             std::span<const std::string_view> urls) {
    const std::uint64_t before = frontier_.waiting(site);
    frontier_.add(site, provenance, urls);
    const std::uint64_t added = frontier_.waiting(site) - before;
    engine_.sites().edit(site).queued += added;
    queued_ += added;
    engine_.want(site);
}

void CrawlQueue::restore_count(SiteId site) {
    const std::uint64_t waiting = frontier_.waiting(site);
    if (engine_.sites().row(site).queued != waiting) {
        engine_.sites().edit(site).queued = waiting;
    }
    queued_ += waiting;
    if (waiting > 0) {
        engine_.want(site);
    }
}

void CrawlQueue::count_out(SiteId site) {
    --engine_.sites().edit(site).queued;
    --queued_;
}

}  // namespace amble::crawl
