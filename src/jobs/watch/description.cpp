#include "jobs/watch/description.hpp"

#include <fmt/core.h>

#include "jobs/watch/options.hpp"
#include "jobs/watch/source.hpp"
#include "jobs/watch/watch_settings.hpp"

namespace amble::watch {
namespace {

std::string schedule_in_words(const std::optional<Schedule>& schedule) {
    if (!schedule) {
        return fmt::format("once a day, between 01:00 and 05:00 ({})", Zone::local().name());
    }
    const auto* regular = std::get_if<IntervalSchedule>(&*schedule);
    return regular ? "at intervals of " + in_words(regular->interval) : describe(*schedule);
}

Points listed_pages_of(std::optional<Duration> recheck) {
    Points points{sitemaps_point(),
                  {"The pages that they list: all on its first visit, and afterwards those that "
                   "are new, have a new date or have none."}};
    if (recheck) {
        points.back() += {"It reads every page again within {}, in case a date was wrong.",
                          {in_words(*recheck)}};
    }
    points.back() +=
        {"It asks once more for a page that it last read during the very day of its date."};
    return points;
}

/// What the settings say of one host, or of any site.
struct Reach {
    bool reads_sitemaps = false;
    bool has_named_pages = false;
    bool follows_links = false;
    bool takes_documents = false;
    bool renders = false;
};

Reach reach_of(const Settings& settings, const std::string& host) {
    const Values values = settings.config.for_site(host);
    Reach reach{
        .reads_sitemaps = settings.starts.empty() || values.find(option::sitemap) != nullptr,
        .has_named_pages = values.find(option::urls) != nullptr,
        .follows_links = values.get(option::follow_links),
        .takes_documents = values.get(option::documents),
        .renders = settings.get(option::render)};
    for (const Source& source : plan_sources(settings.config, settings.starts, {})) {
        reach.reads_sitemaps =
            reach.reads_sitemaps || source.looks_for_sitemaps() || !source.sitemaps.empty();
        reach.has_named_pages = reach.has_named_pages || !source.typed_pages.empty();
    }
    return reach;
}

Points fetches_of(const Reach& reach, std::optional<Duration> recheck, bool is_daemon) {
    Points points = reach.reads_sitemaps ? listed_pages_of(recheck) : Points();
    if (reach.has_named_pages) {
        points.emplace_back("The pages on a list that its operator gave it, on every visit.");
    }
    if (reach.follows_links) {
        points.emplace_back(
            "Where there is no sitemap, the pages that links lead to on the same site, on every "
            "visit.");
    }
    if (reach.takes_documents) {
        points.emplace_back(
            "The documents that those pages link to, such as PDFs, on every visit.");
    }
    points.emplace_back(
        reach.renders ? "It loads each page in a browser, and so fetches the scripts, styles and "
                        "data that the page needs."
                      : "It sends `If-None-Match` and `If-Modified-Since` where it can, so that an "
                        "unchanged page costs you only a 304.");
    if (is_daemon) {
        points.emplace_back(
            "If a site gives no answer at all, it makes one more visit about an hour later, "
            "once a day at most.");
    }
    return points;
}

Points never_of(const Reach& reach) {
    const bool takes_links = reach.follows_links || reach.takes_documents;
    if (!takes_links) {
        return {Prose(reach.renders ? "It never follows a link in a page."
                                    : "It never follows a link in a page, and fetches no images, "
                                      "scripts or style sheets.")};
    }
    return reach.renders ? Points()
                         : Points{Prose("It fetches no images, scripts or style sheets.")};
}

}  // namespace

JobDescription describe_job(const Settings& settings, const std::string& host) {
    const WatchSettings watch = read_watch_settings(settings.config);
    const SiteRules& site = watch.sites.of(host);
    const Reach reach = reach_of(settings, host);
    return {
        .occupation =
            "reads a site's sitemaps, and reports which pages have changed since its last visit",
        .fetches = fetches_of(reach, site.recheck, watch.is_daemon),
        .never = never_of(reach),
        .schedule = watch.is_daemon ? schedule_in_words(site.schedule) : "",
        .max_pages = settings.max_pages,
        .max_pages_a_site = settings.site_max_pages.of(host),
        .renders = reach.renders};
}

Workload workload_of(const Settings& settings) {
    const WatchSettings watch = read_watch_settings(settings.config);
    const std::optional<Schedule>& schedule = watch.sites.general.schedule;
    const Reach reach = reach_of(settings, "");
    Workload::Revisits revisits{.recheck = watch.sites.general.recheck};
    if (const auto* regular = schedule ? std::get_if<IntervalSchedule>(&*schedule) : nullptr) {
        revisits.every = regular->interval;
    }
    return {.max_pages = settings.max_pages,
            .revisits = revisits,
            .reads_sitemaps =
                reach.reads_sitemaps && settings.config.general().find(option::urls) == nullptr,
            .renders = reach.renders};
}

}  // namespace amble::watch
