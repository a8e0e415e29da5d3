#include "tools/plan/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/settings/common_options.hpp"
#include "tools/plan/figures.hpp"

namespace amble::plan {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
constexpr double opening_bytes = 2000;

// Seconds of processor time for a real page over HTTPS, as bench/https.py measures them.
constexpr double request_cost = 0.001;
constexpr double handshake_cost = 0.0027;
constexpr double rendering_cost = 0.3;
/// The part that the engine's one thread does, however many cores there are.
constexpr double engine_share = 0.14;

template <class Number>
double real(Number number) {
    return static_cast<double>(number);
}

Duration obeyed_crawl_delay(const SiteGroup& site) {
    return std::min(site.crawl_delay, site.policy.crawl_delay_cap.value_or(site.crawl_delay));
}

Duration mean_gap_of(const SiteGroup& site) {
    return std::max({site.policy.gap, site.policy.mean_gap.value_or(0s), obeyed_crawl_delay(site)});
}

int at_once_of(const SiteGroup& site) {
    return mean_gap_of(site) > 0s || site.policy.bytes_an_hour ? 1 : site.policy.at_once;
}

/// How far a job has come at any time.
class Course {
public:
    explicit Course(const Outline& outline) : outline_(outline) {}

    Load by(double seconds) const {
        Load sum = unhindered_by(seconds);
        const double share = std::min({1.0, line_share(sum, seconds), machine_share(sum, seconds)});
        return {sum.pages * share, sum.requests * share, sum.bytes * share};
    }

    /// When `amount` of the load first reaches `wanted`.
    double time_of(double Load::* amount, double wanted) const {
        double early = 0;
        double late = longest_seconds;
        for (int step = 0; step < 64; ++step) {
            const double middle = (early + late) / 2;
            (by(middle).*amount >= wanted * (1 - 1e-12) ? late : early) = middle;
        }
        return late;
    }

    const SiteGroup& slowest() const {
        return *std::ranges::max_element(outline_.sites, {}, [this](const SiteGroup& site) {
            return whole(site).requests * interval(site) / site.share_open;
        });
    }

    Brake brake_at(double seconds) const {
        const Load sum = unhindered_by(seconds);
        const double line = line_share(sum, seconds);
        const double machine = machine_share(sum, seconds);
        if (std::min(line, machine) < 1.001) {
            return line < machine ? Brake::bandwidth : Brake::machine;
        }
        const SiteGroup& site = slowest();
        if (by_bytes(site, seconds) < by_gaps(site, seconds)) {
            return Brake::site_bytes;
        }
        if (mean_gap_of(site) == 0s) {
            return Brake::responses;
        }
        return obeyed_crawl_delay(site) > site.policy.mean_gap.value_or(site.policy.gap)
                   ? Brake::crawl_delay
                   : Brake::gap;
    }

private:
    double files_a_page() const {
        return outline_.workload.fetches_files ? outline_.costs.files_a_page : 0;
    }
    double most_files() const {
        return outline_.workload.max_files ? real(*outline_.workload.max_files) : endless;
    }

    Load load_of(double pages, double opening) const {
        const double files = std::min(pages * files_a_page(), most_files());
        return {pages, opening + pages + files,
                (opening * opening_bytes) + (pages * real(outline_.costs.page.count)) +
                    (files * real(outline_.costs.file.count))};
    }

    Load whole(const SiteGroup& site) const {
        return load_of(real(site.pages), site.pages == 0 ? 0 : outline_.opening_requests());
    }

    double interval(const SiteGroup& site) const {
        return std::max(to_seconds(mean_gap_of(site) + outline_.costs.response), 1e-6) /
               at_once_of(site);
    }

    // These two count requests. The first needs no gap.
    double by_gaps(const SiteGroup& site, double seconds) const {
        return ((seconds * site.share_open) + to_seconds(mean_gap_of(site))) / interval(site);
    }
    double by_bytes(const SiteGroup& site, double seconds) const {
        if (!site.policy.bytes_an_hour) {
            return endless;
        }
        // A request is sent while any of the hour's bytes are left.
        const Load page = load_of(1, 0);
        const double an_hour =
            std::ceil(real(site.policy.bytes_an_hour->count) * page.requests / page.bytes);
        return outline_.opening_requests() +
               (an_hour * std::ceil(seconds * site.share_open / 3600));
    }

    Load site_by(const SiteGroup& site, double seconds) const {
        const double requests =
            std::min({by_gaps(site, seconds), by_bytes(site, seconds), whole(site).requests});
        const double opening = std::min<double>(requests, outline_.opening_requests());
        const double rest = requests - opening;
        return load_of(std::max(rest / (1 + files_a_page()), rest - most_files()), opening);
    }

    Load unhindered_by(double seconds) const {
        Load sum;
        for (const SiteGroup& site : outline_.sites) {
            const Load one = site_by(site, seconds);
            sum.pages += one.pages * real(site.count);
            sum.requests += one.requests * real(site.count);
            sum.bytes += one.bytes * real(site.count);
        }
        return sum;
    }

    // How much of `load` the connection and the processor can carry in that time.
    double line_share(const Load& load, double seconds) const {
        const std::optional<Bytes> rate = outline_.config.general().get(option::max_bandwidth);
        return rate && load.bytes > 0 ? real(rate->count) * seconds / load.bytes : endless;
    }
    double machine_share(const Load& load, double seconds) const {
        const double cost = (load.requests * cpu_seconds_a_request(outline_)) +
                            (outline_.workload.renders ? load.pages * rendering_cost : 0);
        const double cores = std::min(real(outline_.cores), 1 / engine_share);
        return cost > 0 ? cores * seconds / cost : endless;
    }

    const Outline& outline_;
};

struct End {
    double seconds;
    EndsAt cause;
};

End end_of(const Outline& outline) {
    const Course course(outline);
    const Load all = course.by(longest_seconds);
    End end{course.time_of(&Load::pages, all.pages), EndsAt::done};
    const auto consider = [&end](double seconds, EndsAt cause) {
        end = seconds < end.seconds ? End{seconds, cause} : end;
    };
    const auto time_to_fill = [&](Bytes disk) {
        return course.time_of(&Load::bytes, real(disk.count) / outline.costs.disk_a_byte);
    };
    const Limits& limits = outline.limits;
    if (limits.pages) {
        consider(course.time_of(&Load::pages, real(*limits.pages)), EndsAt::max_pages);
    }
    if (limits.time) {
        consider(to_seconds(*limits.time), EndsAt::max_time);
    }
    if (limits.disk) {
        consider(time_to_fill(*limits.disk), EndsAt::max_disk);
    }
    if (outline.free_disk) {
        consider(time_to_fill(*outline.free_disk), EndsAt::disk_full);
    }
    return end;
}

}  // namespace

double cpu_seconds_a_request(const Outline& outline) {
    // A site that is asked less than once a minute has closed its connection by then.
    const bool reconnects = outline.sites.front().policy.gap >= 60s;
    return request_cost + (reconnects ? handshake_cost : 0);
}

Estimate estimate(const Outline& outline) {
    const Course course(outline);
    const End end = end_of(outline);
    Outline instant = outline;
    instant.costs.response = 0s;
    const Load load = course.by(end.seconds);
    const double disk = std::min(load.bytes * outline.costs.disk_a_byte, 1e19);
    return {
        .time = from_seconds(end.seconds),
        .least_time = from_seconds(end_of(instant).seconds),
        .ends_at = end.cause,
        .brake = course.brake_at(end.seconds),
        .gap = mean_gap_of(course.slowest()),
        .at_once = at_once_of(course.slowest()),
        .load = load,
        .disk = {static_cast<std::uint64_t>(disk)},
    };
}

}  // namespace amble::plan
