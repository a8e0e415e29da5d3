#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "engine/gate/policy.hpp"

// All that an estimate rests on, as plain data.
namespace amble::plan {

/// What requests cost. The defaults are assumptions, for want of a trial.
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
    /// That each still has to give.
    std::uint64_t pages = 0;
    /// Of the week, by `--window`.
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

struct Limits {
    std::optional<std::uint64_t> pages;
    std::optional<std::uint64_t> files;
    std::optional<Duration> time;
    std::optional<Bytes> bytes_a_second;
    std::optional<Bytes> disk;
};

/// What a watch does after its first visit.
struct Routine {
    Duration every = 24h;
    /// Of the pages, how many are read in a visit.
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
    /// To each site, before its pages: robots.txt, sitemaps.
    int opening_requests = 1;
    bool fetches_files = false;
    bool renders = false;
    /// Links may lead it to sites that nobody has counted.
    bool finds_more_sites = false;
    bool goes_on_next_run = true;
    /// A public corpus could hold all that it is after.
    bool is_public = true;
    /// A broad crawl would refuse to start.
    bool lacks_contact = false;
    /// By the user's exclusions or `--blocklist`. They are not in `sites`.
    std::uint64_t barred_starts = 0;
    std::optional<Routine> routine;

    Path folder;
    std::optional<Bytes> free_disk;
    /// The workspace that `costs` were measured in, and its number of pages.
    Path trial;
    std::uint64_t trial_pages = 0;
    /// By earlier runs in `folder`.
    std::uint64_t pages_done = 0;

    std::uint64_t site_count() const {
        std::uint64_t count = 0;
        for (const SiteGroup& group : sites) {
            count += group.count;
        }
        return count;
    }
};

}  // namespace amble::plan
