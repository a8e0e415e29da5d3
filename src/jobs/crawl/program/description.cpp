#include "jobs/crawl/program/description.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jobs/crawl/crawl_settings.hpp"

namespace amble::crawl {
namespace {

Prose reach_of(Scope scope) {
    switch (scope) {
        case Scope::path:
            return {"It keeps to the folders that it was pointed at."};
        case Scope::host:
            return {"It keeps to the hosts that it was pointed at."};
        case Scope::domain:
            return {"It keeps to the domains that it was pointed at."};
        default:
            return {"They may lead it from one site to another."};
    }
}

bool reads_sitemaps(const CrawlSettings& crawl) {
    return (crawl.takes.whole_site && crawl.scope != Scope::page) || !crawl.sitemaps.empty();
}

Points files_of(const Takings& takes) {
    Points points;
    if (takes.whole_site) {
        points.emplace_back("The documents and images that those pages link to.");
    }
    if (takes.files.all) {
        points.emplace_back("Any other file that they link to, such as archives, audio and video.");
    } else if (!takes.files.suffixes.empty()) {
        points.push_back({"Linked files of these types: {}.",
                          {fmt::to_string(fmt::join(takes.files.suffixes, ", "))}});
    }
    if (takes.embeds) {
        points.emplace_back(
            "What those pages embed, from any host: images, style sheets, scripts, fonts, frames, "
            "audio and video. It leaves out the analytics and advertising that it recognises.");
    }
    return points;
}

Points fetches_of(const CrawlSettings& crawl) {
    Prose pages("HTML pages, which it finds by following links.");
    Points points{crawl.scope == Scope::page ? Prose("The HTML pages that it was pointed at.")
                                             : (pages += reach_of(crawl.scope))};
    if (reads_sitemaps(crawl)) {
        points.push_back(sitemaps_point());
    }
    std::ranges::move(files_of(crawl.takes), std::back_inserter(points));
    if (crawl.renders) {
        points.emplace_back(
            "It loads each page in a browser and scrolls through it, and so fetches what the "
            "page's "
            "scripts ask for. Those requests take their turn like any other.");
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
        crawl.takes.follows_nofollow
            ? Prose("It never follows a link that it can tell is a search or an action, such as "
                    "logging out. It does follow those that are marked `nofollow`.")
            : Prose("It never follows a link that is marked `nofollow`, nor one that it can tell "
                    "is a "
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
            .fetches = fetches_of(crawl),
            .never = links_left_alone(crawl),
            .max_pages = settings.max_pages,
            .max_pages_a_site = settings.site_max_pages.of(host),
            .max_depth = settings.sites.of(host).max_depth,
            .renders = crawl.renders,
            .downloads = !crawl.is_broad && (crawl.takes.embeds || crawl.takes.any_files())};
}

Workload workload_of(const Settings& settings) {
    const CrawlSettings crawl = read_crawl_settings(settings.config);
    return {.max_pages = settings.max_pages,
            .reads_sitemaps = reads_sitemaps(crawl),
            .fetches_files = crawl.takes.embeds || crawl.takes.any_files() || crawl.renders,
            .renders = crawl.renders,
            .finds_more_sites = crawl.scope == Scope::any,
            .skips_fetched_pages = !crawl.refresh,
            .collects_pages = true,
            .lacks_contact = crawl.is_broad && settings.sites.general.identity.contact.empty()};
}

}  // namespace amble::crawl
