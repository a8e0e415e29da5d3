// Which of a site's URLs goes next, and whether it may go now.

#include <algorithm>

#include "jobs/crawl/crawl.hpp"

namespace amble::crawl {
namespace {

/// Once this many sites have a request in memory, the others keep their next URL on disk until it
/// is due.
constexpr std::size_t most_sites_awake = 1000;
// A page waits for a tab with its body in memory, so only a few are fetched ahead of the browser.
constexpr std::size_t most_pages_ahead_of_browser = 5;
constexpr std::size_t most_sites_ahead_of_browser = 32;

}  // namespace

void Crawl::refill(SiteId site) {
    const std::optional<Lane> lane = next_lane(site);
    if (lane) {
        begin(take(site, *lane));
        engine_.want(site);
    } else if (under_way_.count(site) == last_tries_.count(site)) {
        make_last_tries(site);
    }
    if (!under_way_.has(site) || under_way_.sites() > most_sites_awake) {
        queue_.frontier().put_away(site);
    }
    offer_room();
}

void Crawl::put_off(CrawlItem& item) {
    const SiteId site = item.site;
    if (const auto oldest = last_tries_.add(std::move(item), engine_.pace(site).policy())) {
        fetch(*oldest, Url::parse(oldest->queued.url).value());
    }
    engine_.has_left(site) ? make_last_tries(site) : engine_.want(site);
}

/// At a site that was left they are refused, and so stay queued.
void Crawl::make_last_tries(SiteId site) {
    for (const CrawlItem& item : last_tries_.take(site)) {
        fetch(item, Url::parse(item.queued.url).value());
    }
}

std::optional<Lane> Crawl::next_lane(SiteId site) {
    Frontier& frontier = queue_.frontier();
    if (consulting_.contains(site) || !engine_.coordinator().may_work(site) ||
        pages_.browser_failure() || sitemaps_.hold_back(site)) {
        return std::nullopt;
    }
    const bool looks_for_page = may_have_page(site) && !is_time_for_embeds(site);
    if ((!looks_for_page && !frontier.first_kind(site, Lane::embeds)) ||
        (under_way_.sites() >= most_sites_awake && resting_.let_rest(site))) {
        return std::nullopt;
    }
    const QueuedUrl* page = looks_for_page ? next_page(site) : nullptr;
    const bool page_is_first = page && stage_of(page->provenance.kind) < Stage::embeds;
    const QueuedUrl* embed = page_is_first ? nullptr : frontier.peek(site, Lane::embeds);
    const QueuedUrl* next = embed ? embed : page;
    if (!next || !is_prepared_for(site, *next) || !has_its_turn(site, next->provenance) ||
        (!embed && !browser_has_room(site))) {
        return std::nullopt;
    }
    return embed ? Lane::embeds : Lane::pages;
}

std::optional<int> Crawl::max_depth_of(SiteId site) const {
    return engine_.settings().sites.of(engine_.sites().row(site).name).max_depth;
}

/// As far as can be told without reading the site's queue from disk.
bool Crawl::may_have_page(SiteId site) {
    Frontier& frontier = queue_.frontier();
    if (const auto max_depth = max_depth_of(site)) {
        frontier.pass_over_deeper(site, *max_depth);
    }
    const auto first_kind = frontier.first_kind(site, Lane::pages);
    if (!first_kind) {
        return false;
    }
    if (budget_.has_room(site) || is_revisit(*first_kind) || budget_.any_is_unfinished() ||
        refresh_.is_under_way()) {
        return true;
    }
    budget_.turn_away(site);
    return false;
}

/// Null if the limits leave none.
const QueuedUrl* Crawl::next_page(SiteId site) {
    Frontier& frontier = queue_.frontier();
    const auto max_depth = max_depth_of(site);
    for (const QueuedUrl* next = frontier.peek(site, Lane::pages); next;
         next = frontier.peek(site, Lane::pages)) {
        const Provenance& provenance = next->provenance;
        if (max_depth && (provenance.depth > *max_depth || provenance.kind == QueuedAs::listed)) {
            frontier.pass_over_deeper(site, *max_depth);
        } else if (budget_.has_room(site) || !needs_room(*next)) {
            return next;
        } else if (!refresh_.is_under_way() || !budget_.is_spent(site) ||
                   !frontier.pass_over_to_revisits(site)) {
            // Revisits add no page, so a limit on pages must not keep them behind new links.
            budget_.turn_away(site);
            break;
        }
    }
    return nullptr;
}

bool Crawl::is_time_for_embeds(SiteId site) {
    const bool is_time =
        time_.is_reached(engine_.pace(site), queue_.frontier().embeds_waiting(site),
                         under_way_.count(site), engine_.loop().now());
    if (is_time) {
        out_of_time_.insert(site);
    } else {
        out_of_time_.erase(site);
    }
    return is_time;
}

/// If not, it begins what must come first, and the site is refilled after that.
bool Crawl::is_prepared_for(SiteId site, const QueuedUrl& next) {
    const bool is_start = next.provenance.from_start;
    // With a limit on pages, no site is asked for anything before it has reserved a page.
    const bool is_crowded = under_way_.sites() >= most_sites_awake && !budget_.pages_left();
    const auto url = is_start || is_crowded ? Url::parse(next.url) : std::nullopt;
    if (!url) {
        return true;
    }
    if (is_start) {
        sitemaps_.want(site, *url);
        if (sitemaps_.hold_back(site)) {
            return false;
        }
    }
    // Taken now, the URL would sit in memory through the request for robots.txt and the gap after.
    const bool is_embed = next.provenance.kind == QueuedAs::asset;
    if (!is_crowded || engine_.robots_reading(*url) || engine_.settings().blocklist.covers(*url) ||
        (!is_start && queue_.judge(is_embed ? embed_of(*url) : link_to(*url, settings_.takes)))) {
        return true;
    }
    consulting_.insert(site);
    engine_.read_robots(*url, [this, site](const RobotsReading&) {
        consulting_.erase(site);
        engine_.want(site);
    });
    return false;
}

bool Crawl::has_its_turn(SiteId site, const Provenance& next) const {
    const Stage stage = stage_of(next.kind);
    // An open request may yet clear a suspected trap.
    if (stage == Stage::doubted) {
        return !under_way_.has(site);
    }
    // Open pages may lead to more. The reserve of time is for the embeds, so those wait no longer.
    const Stage earlier = stage == Stage::listed_pages ? Stage::linked_pages : Stage::listed_pages;
    if (stage != Stage::linked_pages && under_way_.count(site, earlier) > 0 &&
        !out_of_time_.contains(site)) {
        return false;
    }
    // A slow page two levels up may yet give this one a smaller depth, and its links with it.
    const auto least_depth = under_way_.least_depth(site);
    return stage == Stage::embeds || !least_depth || !max_depth_of(site) ||
           *least_depth > next.depth - 2;
}

bool Crawl::browser_has_room(SiteId site) {
    if (!settings_.renders) {
        return true;
    }
    if (!under_way_.has(site) && under_way_.sites() >= most_sites_ahead_of_browser) {
        awaiting_browser_.insert(site);
        return false;
    }
    return under_way_.count(site) < most_pages_ahead_of_browser;
}

bool Crawl::needs_room(const QueuedUrl& url) const {
    const QueuedAs kind = url.provenance.kind;
    return kind != QueuedAs::asset && !is_revisit(kind) && !budget_.is_unfinished(url.key);
}

/// Wakes the next site that waits for room in the page budget. Its refill wakes the one after it.
void Crawl::offer_room() {
    for (auto site = budget_.next_in_line(); site; site = budget_.next_in_line()) {
        engine_.want(*site);
        // One that is busy will be refilled only later, so the room is offered further.
        if (!is_under_way(*site) && !engine_.has_left(*site)) {
            return;
        }
    }
}

}  // namespace amble::crawl
