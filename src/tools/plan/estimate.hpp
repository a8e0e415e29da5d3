#pragma once

#include "tools/plan/outline.hpp"

namespace amble::plan {

/// An amount of work. It is an average, so the counts need not be whole.
struct Load {
    double pages = 0;
    double requests = 0;
    double bytes = 0;
};

enum class EndsAt { done, max_pages, max_time, max_disk, disk_full };

/// What sets the pace.
enum class Brake { gap, crawl_delay, site_bytes, responses, bandwidth, machine };

struct Estimate {
    Duration time{};
    /// If every reply came at once.
    Duration least_time{};
    EndsAt ends_at = EndsAt::done;
    Brake brake = Brake::gap;
    /// From one response's end to the next request, on average, at the slowest site.
    Duration gap{};
    int at_once = 1;
    Load load;
    Bytes disk;
};

double cpu_seconds_a_request(const Outline& outline);

/// Sites go side by side, each at its own pace, until they are done or a limit is met.
Estimate estimate(const Outline& outline);

}  // namespace amble::plan
