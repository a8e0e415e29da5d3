#include "jobs/audit/description.hpp"

#include "base/text.hpp"
#include "jobs/audit/audit_settings.hpp"

namespace amble::audit {
namespace {

Points fetches_of(const Reach& reach) {
    Points points{reach.has_list
                      ? Prose("The pages on a list that its operator gave it.")
                      : Prose("The pages of one site, which it finds through links and sitemaps.")};
    points.push_back(
        {"{} that those pages refer to, such as images, scripts and style sheets.",
         {reach.max_assets ? "Up to " + counted(*reach.max_assets, "file") : "The files"}});
    if (reach.renders) {
        points.emplace_back(
            "What a page's scripts ask for when the page is opened in a headless "
            "browser. These requests obey the same rules and carry the same name.");
    }
    if (reach.has_redirect_map) {
        points.emplace_back(
            "Each address on a list of old ones that its operator gave it, and wherever that "
            "redirects.");
    }
    if (!reach.has_list) {
        points.emplace_back(
            "One made-up address, to see how the site answers for a missing page, and the home "
            "page with and without `www` and `https`.");
    }
    points.emplace_back(
        "At most five slow pages a second time, one by one, to see whether they are slow on their "
        "own.");
    if (reach.external) {
        points.emplace_back(
            "Each link to another site, to see whether it still works. It asks "
            "with `HEAD` first, and follows no link from there.");
    }
    return points;
}

}  // namespace

JobDescription describe_job(const amble::Settings& settings, const std::string& host) {
    const Reach reach = read_reach(settings.config.for_site(host));
    return {
        .occupation = "checks a site for faults, such as broken links, and writes a report on them",
        .fetches = fetches_of(reach),
        .max_pages = reach.max_pages,
        .max_depth = settings.sites.of(host).max_depth,
        .renders = reach.renders,
        .lets_some_beacons_through = reach.allows_requests,
        .replaces_robots = reach.replaces_robots};
}

Workload workload_of(const amble::Settings& settings) {
    const AuditSettings audit = read_audit_settings(settings, {});
    return {.max_pages = audit.max_pages,
            .max_files = audit.max_assets,
            .reads_sitemaps = true,
            .fetches_files = true,
            .renders = audit.browser.has_value(),
            .goes_on_next_run = false};
}

}  // namespace amble::audit
