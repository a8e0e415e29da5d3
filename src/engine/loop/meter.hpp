#pragma once

#include <deque>

#include "engine/control/status.hpp"
#include "engine/loop/observer.hpp"
#include "engine/loop/sites.hpp"
#include "engine/loop/task.hpp"

namespace amble {

/// Counts what a run does, for `amble status`.
class Meter {
public:
    /// A daemon's counts go on from those of its earlier visits.
    explicit Meter(control::Status earlier) : status_(std::move(earlier)) {}

    void note(std::string_view host, const Reply& reply, bool reads_robots);
    /// Brings the status up to date, as that of a job that is running.
    void read(const Progress& progress, const Sites& sites, const Gate& gate, Time now);

    control::Status& status() { return status_; }

private:
    struct Sample {
        Time at;
        std::uint64_t pages;
        std::uint64_t requests;
        Bytes received;
    };
    struct Seen {
        SiteId site;
        control::RecentHost host;
    };

    void measure_rates(Time now);
    void estimate(const Progress& progress);

    control::Status status_;
    std::deque<Sample> samples_;
    std::deque<Seen> recent_;
    /// The rest is of this run alone.
    std::optional<std::uint64_t> pages_before_;
    std::uint64_t successes_ = 0;
    Bytes successes_size_;
    Bytes stored_;
};

}  // namespace amble
