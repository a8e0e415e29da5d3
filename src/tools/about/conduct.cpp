#include "tools/about/conduct.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"
#include "jobs/audit/audit_settings.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/watch/options.hpp"
#include "jobs/watch/watch_settings.hpp"
#include "tools/about/wording.hpp"

namespace amble::about {
namespace {

constexpr Option operator_option{"operator", "TEXT",
                                 "Who runs the bot, as in \"the city's library\""};
constexpr Option description_option{"description", "TEXT", "A sentence or two on what it is for"};

void add_crawl(const Config& config, Conduct& conduct) {
    const crawl::CrawlSettings crawl = crawl::read_crawl_settings(config);
    conduct.fetches_files = crawl.with_assets;
    conduct.follows_queries = crawl.follows_queries;
    conduct.purpose = crawl.purpose ? crawl::name_of(*crawl.purpose) : "";
}

std::string schedule_in_words(const std::optional<Schedule>& schedule) {
    if (!schedule) {
        return fmt::format("once a day, between 01:00 and 05:00 ({})", Zone::local().name());
    }
    const auto* regular = std::get_if<IntervalSchedule>(&*schedule);
    return regular ? "at intervals of " + in_words(regular->interval) : describe(*schedule);
}

void add_watch(const Config& config, const std::string& host, Conduct& conduct) {
    const watch::WatchSettings watch = watch::read_watch_settings(config);
    conduct.job = JobKind::watch;
    conduct.recheck = watch.sites.of(host).recheck;
    conduct.has_page_list = config.general().find(watch::option::urls) != nullptr;
    conduct.schedule = watch.is_daemon ? schedule_in_words(watch.schedule) : "";
}

void add_audit(const Values& values, Conduct& conduct) {
    const audit::Reach reach = audit::read_reach(values);
    conduct.job = JobKind::audit;
    conduct.max_pages = reach.max_pages;
    conduct.max_pages_a_site = std::nullopt;
    conduct.max_files = reach.max_assets;
    conduct.has_page_list = reach.has_list;
    conduct.renders = reach.renders;
    conduct.checks_outside_links = reach.external;
    conduct.lets_some_beacons_through = reach.allows_requests;
    conduct.replaces_robots = reach.replaces_robots;
}

bool has_credentials(const Config& config, const Settings& settings) {
    const auto sets_any = [](const Values& values) {
        return values.find(option::header) != nullptr || values.find(option::basic_auth) != nullptr;
    };
    return !settings.secrets.empty() || sets_any(config.general()) ||
           std::ranges::any_of(config.hosts(),
                               [&](const auto& host) { return sets_any(config.only_site(host)); });
}

}  // namespace

OptionGroup wording_options() {
    return {"In your own words", {&operator_option, &description_option}};
}

Conduct conduct_of(std::string_view job, const Config& config, const Settings& settings,
                   const std::string& host) {
    const SiteSettings& site = settings.sites.of(host);
    Conduct conduct{
        .identity = site.identity,
        .policy = site.named_policy,
        .others_policy = settings.sites.general.others_policy,
        .scope = settings.scope,
        .max_pages = settings.max_pages,
        .max_pages_a_site = settings.site_max_pages.of(host),
        .max_depth = site.max_depth,
        .max_bandwidth = settings.max_bandwidth,
        .has_credentials = has_credentials(config, settings),
        .special_sites = settings.sites.by_host.size() - (&site == &settings.sites.general ? 0 : 1),
        .max_time = settings.max_time,
        .attended = settings.attended,
        .window = site.window ? std::optional(*site.window) : std::nullopt};
    const Values values = config.for_site(host);
    values.read(operator_option, conduct.run_by, parse_line);
    values.read(description_option, conduct.description, parse_line);
    if (job == "crawl") {
        add_crawl(config, conduct);
    } else if (job == "watch") {
        add_watch(config, host, conduct);
    } else {
        add_audit(values, conduct);
    }
    return conduct;
}

}  // namespace amble::about
