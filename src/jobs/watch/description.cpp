#include "jobs/watch/description.hpp"

#include <fmt/core.h>

#include "jobs/watch/options.hpp"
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

Points fetches_of(std::optional<Duration> recheck, bool has_page_list) {
    Points points{sitemaps_point(),
                  {"The pages that they list: all on its first visit, and afterwards those that "
                   "are new, have a new date or have none."}};
    if (recheck) {
        points.back() += {"It reads every page again within {}, in case a date was wrong.",
                          {in_words(*recheck)}};
    }
    if (has_page_list) {
        points.emplace_back("The pages on a list that its operator gave it, on every visit.");
    }
    points.emplace_back(
        "It sends `If-None-Match` and `If-Modified-Since` where it can, so that an "
        "unchanged page costs you only a 304.");
    return points;
}

}  // namespace

JobDescription describe_job(const Settings& settings, const std::string& host) {
    const WatchSettings watch = read_watch_settings(settings.config);
    return {
        .occupation =
            "reads a site's sitemaps, and reports which pages have changed since its last visit",
        .fetches = fetches_of(watch.sites.of(host).recheck,
                              settings.config.general().find(option::urls) != nullptr),
        .never = {Prose(
            "It never follows a link in a page, and fetches no images, scripts or style sheets.")},
        .schedule = watch.is_daemon ? schedule_in_words(watch.schedule) : "",
        .max_pages = settings.max_pages,
        .max_pages_a_site = settings.site_max_pages.of(host)};
}

Workload workload_of(const Settings& settings) {
    const WatchSettings watch = read_watch_settings(settings.config);
    Workload::Revisits revisits{.recheck = watch.sites.general.recheck};
    if (const auto* regular =
            watch.schedule ? std::get_if<IntervalSchedule>(&*watch.schedule) : nullptr) {
        revisits.every = regular->interval;
    }
    return {.max_pages = settings.max_pages,
            .revisits = revisits,
            .reads_sitemaps = settings.config.general().find(option::urls) == nullptr};
}

}  // namespace amble::watch
