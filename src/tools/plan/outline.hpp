#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "engine/gate/policy.hpp"
#include "engine/settings/config.hpp"
#include "jobs/job_description.hpp"

// All that an estimate rests on, as plain data.
namespace amble::plan {

/// What requests cost. The defaults are assumptions, used without a trial.
struct Costs {
    /// On the wire, so mostly compressed.
    Bytes page = kilobytes(25);
    Bytes file = kilobytes(40);
    /// Images, scripts and the like, not counting those that another page has too.
    double files_a_page = 2;
    /// In the workspace, for each byte on the wire.
    double disk_a_byte = 1.2;
    Duration response = 300ms;
};

/// Sites that are alike in all that matters here.
struct SiteGroup {
    std::uint64_t count = 1;
    Policy policy;
    /// As a trial found it.
    Duration crawl_delay{};
    /// How many each has left to fetch.
    std::uint64_t pages = 0;
    /// The share of the week in which `--window` allows requests.
    double share_open = 1;
};

/// Where the number of a site's pages comes from, least certain first.
enum class Basis {
    assumed,
    /// The sites are taken to have as many as the job may fetch.
    limit,
    /// What a trial had found when it ended. There may be more.
    trial_so_far,
    counted,
};

/// What is left of a run's limits. A plan also works out the job without them.
struct Limits {
    std::optional<std::uint64_t> pages;
    std::optional<Duration> time;
    std::optional<Bytes> disk;
};

/// What a watch does after its first visit.
struct Routine {
    Duration every = 24h;
    /// The share of the pages that a visit reads.
    double share_read = 0;
};

struct Outline {
    std::string job;
    /// The first start's site.
    std::string first_site;
    std::vector<SiteGroup> sites;
    Basis basis = Basis::assumed;
    Costs costs;
    Limits limits;
    Workload workload;
    Config config;
    /// A public corpus could hold all that it is after.
    bool is_public = true;
    /// Start sites that an exclusion or `--blocklist` rules out. They are not in `sites`.
    std::uint64_t barred_starts = 0;
    std::optional<Routine> routine;

    Path folder;
    std::optional<Bytes> free_disk;
    unsigned cores = 1;
    /// The workspace that `costs` were measured in, and its number of pages.
    Path trial;
    std::uint64_t trial_pages = 0;
    /// Pages that earlier runs in `folder` fetched.
    std::uint64_t pages_done = 0;

    /// The requests to each site before its pages: robots.txt, sitemaps.
    int opening_requests() const { return workload.reads_sitemaps ? 2 : 1; }

    std::uint64_t site_count() const {
        std::uint64_t count = 0;
        for (const SiteGroup& group : sites) {
            count += group.count;
        }
        return count;
    }
};

}  // namespace amble::plan
