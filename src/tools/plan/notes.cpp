// What a plan has to say beyond its figures.

#include <fmt/core.h>

#include "tools/plan/figures.hpp"
#include "tools/plan/plan.hpp"

namespace amble::plan {
namespace {

constexpr Duration very_long = std::chrono::days(30);
/// At this many sites, or this long a crawl, the plan suggests Common Crawl.
constexpr std::uint64_t many_sites = 100;
constexpr Duration long_crawl = std::chrono::days(7);

std::string pages_reached(const Plan& plan) {
    return fmt::format("{} of {}", format_count(whole_number(plan.run.load.pages)),
                       counted(whole_number(plan.whole.load.pages), "page"));
}

void warn_of_the_end(Plan& plan) {
    const Outline& outline = plan.outline;
    const std::string needed = format_bytes(plan.whole.disk);
    switch (plan.run.ends_at) {
        case EndsAt::max_time:
            plan.warnings.push_back(
                {"max_time",
                 fmt::format(
                     "It cannot finish in the {} that --max-time allows: that is enough "
                     "for {}, and all would take {}.{}",
                     time_text(plan.run.time), pages_reached(plan), time_text(plan.whole.time),
                     outline.workload.goes_on_next_run ? " Each run goes on from the last." : "")});
            break;
        case EndsAt::max_disk:
            plan.warnings.push_back(
                {"max_disk", fmt::format("It cannot finish within --max-disk: that is enough for "
                                         "{}, and all would need {}.",
                                         pages_reached(plan), needed)});
            break;
        case EndsAt::disk_full:
            plan.warnings.push_back(
                {"disk_full",
                 fmt::format("It will not fit: the disk has {} free, which is enough for {}, and "
                             "all would need {}. Choose another disk with --dir, or set a limit.",
                             format_bytes(*outline.free_disk), pages_reached(plan), needed)});
            break;
        default:
            break;
    }
}

void warn_of_time(Plan& plan) {
    const Outline& outline = plan.outline;
    if (plan.run.time > very_long) {
        plan.warnings.push_back(
            {"very_long", fmt::format("It would run for {}. Narrow it with --max-pages, "
                                      "--max-depth or --include-url.",
                                      time_text(plan.run.time))});
    }
    if (plan.later_visit && plan.later_visit->time > outline.routine->every) {
        plan.warnings.push_back(
            {"schedule",
             fmt::format("It cannot keep up: a visit takes {}, and one is due every {}. Raise "
                         "--recheck or --every, or narrow it with --include-url.",
                         time_text(plan.later_visit->time), time_text(outline.routine->every))});
    }
    if (outline.workload.finds_more_sites && !outline.limits.pages && !outline.limits.time &&
        !outline.limits.disk) {
        plan.warnings.push_back({"endless",
                                 "It cannot finish: links lead to ever more sites, and no limit "
                                 "is set. Give --max-time or --max-pages."});
    }
}

void warn_of_crawl_delays(Plan& plan) {
    std::uint64_t left = 0;
    for (const SiteGroup& site : plan.outline.sites) {
        const Policy& policy = site.policy;
        const bool asks_too_much = !policy.crawl_delay_cap && policy.max_wait &&
                                   site.crawl_delay > std::max(*policy.max_wait, policy.gap);
        left += asks_too_much ? site.count : 0;
    }
    if (left > 0) {
        plan.warnings.push_back(
            {"max_wait", fmt::format("{} will be left, for a Crawl-delay longer than --max-wait.",
                                     counted(left, "site"))});
    }
}

/// A plan looks no name up, so it cannot tell whether the sites do share an address.
void warn_of_one_address(Plan& plan) {
    const Outline& outline = plan.outline;
    const Policy policy = outline.sites.empty() ? Policy() : outline.sites.front().policy;
    const std::uint64_t earned =
        outline.site_count() / static_cast<std::uint64_t>(policy.domains_a_lane);
    const std::uint64_t lanes = std::min(1 + earned, static_cast<std::uint64_t>(policy.most_lanes));
    const Duration rest = std::min(policy.address_gap, policy.gap);
    const double a_second = static_cast<double>(lanes) * (rest > 0s ? 1 : policy.at_once) /
                            to_seconds(rest + outline.costs.response);
    const Duration time = from_seconds(plan.whole.load.requests / a_second);
    if (earned > 0 && time > plan.whole.time) {
        plan.warnings.push_back(
            {"shared_address",
             fmt::format("Sites at one IP address, as behind a CDN, get about {:.0f} requests a "
                         "second together. If all {} share one, it takes {}, not {}.",
                         a_second, format_count(outline.site_count()), time_text(time),
                         time_text(plan.whole.time))});
    }
}

void advise(Plan& plan) {
    const Outline& outline = plan.outline;
    if (outline.barred_starts > 0) {
        plan.advice.push_back(
            {"excluded", fmt::format("Left out, as excluded or on the --blocklist: {}.",
                                     counted(outline.barred_starts, "start URL"))});
    }
    if (outline.workload.finds_more_sites) {
        plan.advice.push_back(
            {"more_sites", fmt::format("Links may lead to more sites than the {} counted "
                                       "here, and the load grows with them. Try --sites N.",
                                       format_count(outline.site_count()))});
    }
    if (outline.trial.empty()) {
        plan.advice.push_back(
            {"trial",
             fmt::format("For measured figures, run the {} with --max-pages 50 and plan again.",
                         outline.job)});
    }
    if (plan.run.brake == Brake::machine && !outline.workload.renders) {
        const double cores_for_a_billion = cpu_seconds_a_request(outline) * 1e9 / to_seconds(24h);
        plan.advice.push_back(
            {"cores",
             fmt::format("With {}, this machine cannot keep up with so many sites. A billion "
                         "such requests a day would need {:.0f} cores, in a cluster.",
                         counted(outline.cores, "core"), cores_for_a_billion)});
    }
    const bool is_large = outline.site_count() >= many_sites || outline.workload.finds_more_sites ||
                          plan.whole.time > long_crawl;
    if (outline.is_public && is_large) {
        plan.advice.push_back(
            {"common_crawl",
             "Common Crawl (https://commoncrawl.org/) publishes billions of pages as WARC files, "
             "free of charge. If a sample of each site that is some weeks old would serve, taking "
             "it from there costs the sites nothing."});
    }
}

Outline without_time_or_disk_limits(Outline outline) {
    outline.limits.time = std::nullopt;
    outline.limits.disk = std::nullopt;
    outline.free_disk = std::nullopt;
    return outline;
}

Outline later_visit_of(const Outline& first, const Estimate& whole) {
    Outline later = without_time_or_disk_limits(first);
    const double share = first.routine->share_read;
    for (SiteGroup& site : later.sites) {
        site.pages = whole_number(std::ceil(static_cast<double>(site.pages) * share));
    }
    later.limits.pages = whole_number(std::ceil(whole.load.pages * share));
    return later;
}

}  // namespace

Plan make_plan(Outline outline) {
    Plan plan{.outline = std::move(outline)};
    plan.run = estimate(plan.outline);
    plan.whole = estimate(without_time_or_disk_limits(plan.outline));
    if (plan.outline.routine) {
        plan.later_visit = estimate(later_visit_of(plan.outline, plan.whole));
    }
    warn_of_the_end(plan);
    warn_of_time(plan);
    warn_of_crawl_delays(plan);
    warn_of_one_address(plan);
    if (plan.outline.workload.lacks_contact) {
        plan.warnings.push_back({"contact", "A broad crawl will not start without --contact."});
    }
    advise(plan);
    return plan;
}

}  // namespace amble::plan
