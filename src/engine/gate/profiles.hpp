#pragma once

#include "engine/gate/policy.hpp"

namespace amble::profiles {

/// For archiving somebody else's site.
constexpr Policy site{};

/// For very many sites at once, each of which should get no more load than from one slow reader.
constexpr Policy broad{
    .unit = SiteUnit::registrable_domain,
    .gap = 70s,
    .mean_gap = 180s,
    .bytes_an_hour = kilobytes(500),
};

/// For a daily visit to a site's sitemaps, which should finish in reasonable time.
constexpr Policy watch{
    .crawl_delay_cap = 10s,
    .robots_tries = 2,
    .back_off = {.recover_after = std::nullopt, .retry_after_cap = 60s, .tries = 2},
    .keeps_cookies = false,
    .max_body = megabytes(5),
};

/// For an owner who is waiting for a report on their site.
constexpr Policy audit(bool rendering) {
    return {
        .gap = 0s,
        .at_once = rendering ? 3 : 10,
        .name_match = robots::NameMatch::whole_value,
        .crawl_delay_cap = 10s,
        .go_on_without_robots = true,
        .back_off = {.least = 2s,
                     .most = 5s,
                     .recover_after = std::nullopt,
                     .retry_after_cap = 30s},
        .keeps_cookies = false,
    };
}

/// For one's own site: the job's rules, without its gap.
constexpr Policy own(Policy job) {
    job.gap = 0s;
    job.mean_gap = std::nullopt;
    job.at_once = 16;
    return job;
}

}  // namespace amble::profiles
