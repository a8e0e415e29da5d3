// Everything here is read from the `Policy` that the gate obeys.

#include <fmt/core.h>

#include "engine/settings/common_options.hpp"
#include "tools/about/wording.hpp"

namespace amble::about {
namespace {

std::string times_in_words(int count) {
    if (count <= 2) {
        return count == 2 ? "twice" : "once";
    }
    return fmt::format("{} times", count);
}

Prose crawl_delay_point(const Policy& policy) {
    if (!policy.crawl_delay_cap) {
        return {"If your robots.txt has a longer `Crawl-delay`, it keeps that gap instead."};
    }
    const std::string cap = in_words(*policy.crawl_delay_cap);
    if (policy.gap >= *policy.crawl_delay_cap) {
        return {"It honours `Crawl-delay` up to {}, which its own gap already meets.", {cap}};
    }
    return {"It honours a `Crawl-delay` in your robots.txt of up to {}. A longer one counts as {}.",
            {cap, cap}};
}

Prose address_point(const Policy& policy) {
    const Duration gap = std::min(policy.address_gap, policy.gap);
    Prose point =
        gap > 0s ? Prose("Sites on one IP address take turns, at least {} apart.", {in_words(gap)})
                 : Prose("Sites on one IP address share that allowance.");
    if (policy.most_lanes > 1) {
        point +=
            {"An address that serves many domains gets one more such share for every {} of "
             "them, up to {}.",
             {std::to_string(policy.domains_a_lane), std::to_string(policy.most_lanes)}};
    }
    return point;
}

Prose caps_point(const Policy& policy, bool downloads) {
    Prose point;
    if (policy.max_body != Bytes::unlimited()) {
        point += {"It reads at most {} of a page.", {format_bytes(policy.max_body)}};
    }
    if (downloads && policy.max_download != Bytes::unlimited()) {
        point += {"Of any other file it reads at most {}.", {format_bytes(policy.max_download)}};
    }
    if (policy.bytes_an_hour) {
        point += {"Once it has had {} from a site within an hour, it waits.",
                  {format_bytes(*policy.bytes_an_hour)}};
    }
    return point += {"It gives up on a request after {}{}.",
                     {in_words(policy.timeout),
                      downloads ? ", unless it is for a file whose bytes keep coming" : ""}};
}

Prose doubling_point(const Policy& policy) {
    const BackOff& rules = policy.back_off;
    if (rules.most && policy.gap >= *rules.most) {
        return {
            "After a 429 or 503 it keeps its gap, which is no shorter than the {} that it would "
            "slow down to.",
            {in_words(*rules.most)}};
    }
    const Duration least =
        std::min(std::max(rules.least, 2 * policy.gap), rules.most.value_or(Duration::max()));
    Prose point("After each 429 or 503 it doubles its gap, to at least {}{}{}.",
                {in_words(least), rules.most > least ? " and at most " + in_words(*rules.most) : "",
                 policy.gap > 0s ? "" : ", and sends one request at a time"});
    return point += rules.recover_after
                        ? Prose("The gap halves again after {} good answers in a row.",
                                {std::to_string(*rules.recover_after)})
                        : Prose("It stays that slow for the rest of the run.");
}

Prose unreadable_robots_point(const Policy& policy) {
    Prose point("If robots.txt gives a 5xx, a 429 or no answer, it asks {} in all.",
                {times_in_words(policy.robots_tries)});
    return point += policy.go_on_without_robots
                        ? Prose("Then it goes on without the file, and reports that as a fault.")
                        : Prose("Then it requests nothing else from your site until its next run.");
}

}  // namespace

Prose pace_of(const Policy& policy) {
    if (policy.mean_gap > policy.gap) {
        return {
            "It sends a site one request at a time, and after each response waits a random "
            "time: at least {}, and {} on average.",
            {in_words(policy.gap), in_words(*policy.mean_gap)}};
    }
    if (policy.gap > 0s) {
        return {
            "It sends a site one request at a time, and waits at least {} from the end of one "
            "response to the next request.",
            {in_words(policy.gap)}};
    }
    if (policy.at_once == 1 || policy.bytes_an_hour) {
        return {"It sends a site one request at a time, with no pause between them."};
    }
    return {"It sends a site up to {} requests at once, with no pause between them.",
            {std::to_string(policy.at_once)}};
}

Points how_fast_it_goes(const Conduct& conduct) {
    const Policy& policy = conduct.site.named_policy;
    const Policy& others = conduct.others_policy();
    Points points{pace_of(policy)};
    if (others.gap > policy.gap) {
        points.push_back(
            {"That pace is only for the sites that it was pointed at{}. Any other site gets one "
             "request at a time, at least {} apart.",
             {conduct.job.renders ? ", and for what their pages need in order to run" : "",
              in_words(others.gap)}});
    }
    points.emplace_back(policy.unit == SiteUnit::host
                            ? Prose("Every request counts: robots.txt, redirects and retries too. "
                                    "A site is one host name.")
                            : Prose("Every request counts: robots.txt, redirects and retries too. "
                                    "A domain and all of its subdomains are one site."));
    points.push_back(crawl_delay_point(policy));
    points.push_back(address_point(policy));
    points.push_back(caps_point(policy, conduct.job.downloads));
    if (const auto rate = conduct.settings.get(option::max_bandwidth)) {
        points.push_back({"From all sites together it takes at most {} a second, on average.",
                          {format_bytes(*rate)}});
    }
    return points;
}

Points how_it_backs_off(const Policy& policy) {
    const BackOff& rules = policy.back_off;
    Prose waiting = rules.retry_after_cap
                        ? Prose("It waits as long as `Retry-After` asks, up to {}.",
                                {in_words(*rules.retry_after_cap)})
                        : Prose("It waits as long as `Retry-After` asks, even across a restart.");
    if (policy.max_wait && rules.retry_after_cap.value_or(Duration::max()) > *policy.max_wait) {
        waiting +=
            {"If that is more than {}, it leaves, and does not return before the time is up.",
             {in_words(*policy.max_wait)}};
    }
    return {
        doubling_point(policy),
        waiting,
        {"In one run it tries a URL at most {} if the answer is 429 or 503, and {} after another "
         "5xx or no answer.",
         {times_in_words(rules.tries), times_in_words(policy.tries_after_failure)}},
        {"It leaves your site for the rest of the run after {} failures in a row (5xx, 401, 403, "
         "429 or no answer), or {} bot checks in a row.",
         {std::to_string(policy.leave_after_failures),
          std::to_string(policy.leave_after_bot_checks)}},
    };
}

Points how_it_reads_robots(const Conduct& conduct) {
    const Policy& policy = conduct.site.named_policy;
    const std::string lifetime = in_words(policy.robots_lifetime);
    Points points{
        {"In every run its first request to your site is for robots.txt, which it reads as RFC "
         "9309 says, `*` and `$` included."},
        {"In a long run it reads the file again every {}. So a change takes effect at its next "
         "run, or within {}.",
         {lifetime, lifetime}},
        unreadable_robots_point(policy),
        {"A 404, or any other 4xx, means that there are no rules."},
    };
    if (policy.go_on_without_robots && !conduct.others_policy().go_on_without_robots) {
        points[2] += "At a site that it was not pointed at, it stops instead.";
    }
    if (conduct.job.replaces_robots) {
        points.emplace_back(
            "On a staging site that is closed to the public, its operator tries "
            "other rules in place of the site's.");
    }
    return points;
}

}  // namespace amble::about
