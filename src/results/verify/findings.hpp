#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/store/request_log.hpp"

namespace amble::verify {

/// The promises that a request can break.
enum class BreachKind : std::uint8_t {
    gap,
    mean_gap,
    at_once,
    crawl_delay,
    retry_after,
    back_off,
    site_bytes,
    body_cap,
    leaving,
    address,
    robots_first,
    robots_fresh,
    robots_unreachable,
    disallowed,
    exclusion,
    window,
    steering,
    lease,
};

struct BreachKindName {
    /// For `--json`.
    std::string_view id;
    std::string_view words;
};

/// In the order of `BreachKind`.
constexpr auto breach_kind_names = std::to_array<BreachKindName>({
    {"gap", "the least gap between requests to a site"},
    {"mean-gap", "the mean gap"},
    {"at-once", "how many requests a site gets at once"},
    {"crawl-delay", "Crawl-delay"},
    {"retry-after", "Retry-After"},
    {"back-off", "slowing down after a 429 or 503"},
    {"site-bytes", "the bytes an hour from a site"},
    {"body-cap", "the cap on a page's size"},
    {"leaving", "leaving a site that keeps failing"},
    {"address", "the pace that sites on one address share"},
    {"robots-first", "reading robots.txt first"},
    {"robots-fresh", "reading robots.txt again in time"},
    {"robots-unreachable", "staying away while robots.txt cannot be read"},
    {"disallowed", "the paths that robots.txt disallows"},
    {"exclusion", "excluded sites"},
    {"window", "the hours of --window"},
    {"steering", "the operator's orders: pause, skip and slow"},
    {"lease", "sending only while the worker's lease lasts"},
});

struct Breach {
    RequestId request;
    /// The request that it should have waited for.
    std::optional<RequestId> earlier;
    std::string detail;
};

struct Breaches {
    std::uint64_t count = 0;
    /// The first `most_listed` of them.
    std::vector<Breach> listed;
};

/// What a replay found.
struct Findings {
    std::size_t most_listed = 0;
    /// In the order of `BreachKind`.
    std::array<Breaches, breach_kind_names.size()> by_kind;

    std::uint64_t requests = 0;
    Bytes bytes;
    std::uint64_t sites = 0;
    std::uint64_t runs = 0;
    std::uint64_t robots_readings = 0;
    std::uint64_t slow_downs = 0;
    std::optional<Time> first_at;
    std::optional<Time> last_at;
    /// Among the requests that were sent while no other was open to their site.
    std::optional<Duration> shortest_gap;
    std::size_t most_at_once = 0;

    /// Counts of unchecked requests: the run recorded no policy, or the robots.txt is not archived.
    std::uint64_t without_policy = 0;
    std::uint64_t without_robots = 0;
    /// The same: `amble exclude --purge` deleted the robots.txt, or `amble prune` thinned the log.
    std::uint64_t purged = 0;
    std::uint64_t pruned = 0;

    /// `describe` gives the detail. It is called only for a breach that will be listed.
    template <class Describe>
    void add(BreachKind kind, RequestId request, std::optional<RequestId> earlier,
             Describe describe) {
        Breaches& breaches = by_kind.at(std::to_underlying(kind));
        if (breaches.count++ < most_listed) {
            breaches.listed.push_back({request, earlier, describe()});
        }
    }

    const Breaches& of(BreachKind kind) const { return by_kind.at(std::to_underlying(kind)); }
    std::uint64_t breach_count() const {
        std::uint64_t count = 0;
        for (const Breaches& breaches : by_kind) {
            count += breaches.count;
        }
        return count;
    }
    bool is_complete() const { return without_policy == 0 && without_robots == 0; }
};

}  // namespace amble::verify
