#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "formats/robots/rules.hpp"

namespace amble {

class Window;

/// What counts as one site, for pacing.
enum class SiteUnit { host, registrable_domain };

/// What follows a 429 or 503.
struct BackOff {
    /// The gap doubles, to at least `least` and at most `most`.
    Duration least = 1s;
    std::optional<Duration> most;
    /// Consecutive successes that halve the gap again. If unset, it stays for the audit or visit.
    std::optional<int> recover_after = 20;
    std::optional<Duration> retry_after_cap;
    int tries = 3;
};

/// Everything that amble promises a site. The defaults are the `site` profile.
struct Policy {
    SiteUnit unit = SiteUnit::host;

    /// From the end of one response to the next request.
    Duration gap = 1s;
    /// Makes the gap random, with this mean and `gap` as its minimum.
    std::optional<Duration> mean_gap;
    /// Applies only while the gap is 0.
    int at_once = 1;
    std::optional<Bytes> bytes_an_hour;
    /// Requests start only while it is open. Null for always. It must outlive the policy.
    const Window* window = nullptr;

    Duration address_gap = 250ms;
    int domains_a_lane = 50;
    int most_lanes = 16;

    robots::NameMatch name_match = robots::NameMatch::leading_token;
    std::optional<Duration> crawl_delay_cap;
    Duration robots_lifetime = 24h;
    int robots_tries = 3;
    bool go_on_without_robots = false;

    BackOff back_off;
    /// After no answer, or a 5xx other than 503.
    int tries_after_failure = 2;
    int leave_after_failures = 25;
    int leave_after_bot_checks = 5;
    /// A site that asks for a longer wait is left for this run.
    std::optional<Duration> max_wait = 1h;

    /// Otherwise a cookie lasts only for its page: through its redirects, and while it is rendered.
    /// The policy of the named hosts decides this for the whole job.
    bool keeps_cookies = true;

    Duration timeout = 20s;
    /// On the wire.
    Bytes max_body = megabytes(10);
    /// Takes its place for the documents and embedded files of a crawl.
    Bytes max_download = megabytes(100);
};

/// A decoded body may be this many times its cap on the wire.
constexpr std::uint64_t most_expansion = 10;

/// The name of the site that `host` belongs to.
std::string site_name(SiteUnit unit, std::string_view host);

}  // namespace amble
