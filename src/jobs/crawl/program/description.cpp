#include "jobs/crawl/program/description.hpp"

#include "jobs/crawl/crawl_settings.hpp"

namespace amble::crawl {
namespace {

Prose reach_of(Scope scope) {
    switch (scope) {
        case Scope::host:
            return {"It keeps to the hosts that it was pointed at."};
        case Scope::domain:
            return {"It keeps to the domains that it was pointed at."};
        default:
            return {"They may lead it from one site to another."};
    }
}

Points fetches_of(const CrawlSettings& crawl, Scope scope) {
    Prose pages("HTML pages, which it finds by following links.");
    Points points{pages += reach_of(scope)};
    if (crawl.with_assets) {
        points.emplace_back("What those pages embed: images, style sheets, scripts and fonts.");
    }
    if (crawl.purpose) {
        points.push_back(
            {"Its declared purpose is `{}`. It keeps nothing of a page that you "
             "withhold from that use, with a robots meta tag or header, with TDMRep, or with "
             "`Content-Signal` or `Content-Usage` in robots.txt.",
             {name_of(*crawl.purpose)}});
    }
    return points;
}

Points links_left_alone(const CrawlSettings& crawl) {
    Points points{
        Prose("It never follows a link that is marked `nofollow`, nor one that it can tell is a "
              "search or an action, such as logging out.")};
    if (!crawl.follows_queries) {
        points.emplace_back(
            "It never follows a link that has a query (`?`), apart from tracking parameters, which "
            "it drops.");
    }
    return points;
}

}  // namespace

JobDescription describe_job(const Settings& settings, const std::string& host) {
    const CrawlSettings crawl = read_crawl_settings(settings.config);
    return {.occupation = "follows links and keeps a copy of the pages that it reads",
            .fetches = fetches_of(crawl, settings.scope),
            .never = links_left_alone(crawl),
            .max_pages = settings.max_pages,
            .max_pages_a_site = settings.site_max_pages.of(host),
            .max_depth = settings.sites.of(host).max_depth};
}

Workload workload_of(const Settings& settings) {
    const CrawlSettings crawl = read_crawl_settings(settings.config);
    return {.max_pages = settings.max_pages,
            .fetches_files = crawl.with_assets,
            .finds_more_sites = settings.scope == Scope::any,
            .skips_fetched_pages = !crawl.refresh,
            .collects_pages = true,
            .lacks_contact = crawl.is_broad && settings.sites.general.identity.contact.empty()};
}

}  // namespace amble::crawl
