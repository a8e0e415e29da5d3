#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/markup/prose.hpp"
#include "base/time.hpp"

// What a job would do under some settings, told before any request is made.
namespace amble {

/// In words, for `amble about` and `amble notice`. They add what is true of every job.
struct JobDescription {
    /// Completes "It ...", as in "follows links and keeps a copy of the pages that it reads".
    std::string_view occupation;
    Points fetches;
    Points never;
    /// Such as "daily at 02:30 UTC". Empty if it runs only when it is started.
    std::string schedule;

    /// Nothing where the job has no such limit.
    std::optional<std::uint64_t> max_pages;
    std::optional<std::uint64_t> max_pages_a_site;
    std::optional<int> max_depth;

    bool renders = false;
    /// Whether files get `Policy::max_download`, and more time than a page.
    bool downloads = false;
    bool lets_some_beacons_through = false;
    bool replaces_robots = false;
};

/// In figures, for `amble plan`.
struct Workload {
    /// For a job that comes back by itself.
    struct Revisits {
        Duration every = 24h;
        /// The longest that a page goes unread, if there is a limit.
        std::optional<Duration> recheck;
    };

    std::optional<std::uint64_t> max_pages;
    std::optional<std::uint64_t> max_files;
    std::optional<Revisits> revisits;

    bool reads_sitemaps = false;
    bool fetches_files = false;
    bool renders = false;
    /// Links may lead it to sites that nobody has counted.
    bool finds_more_sites = false;
    /// A run that ends at a limit leaves the rest to the next.
    bool goes_on_next_run = true;
    /// It does not fetch again what earlier runs in its workspace did.
    bool skips_fetched_pages = false;
    /// Its purpose is a copy of the pages, which a public corpus may already have.
    bool collects_pages = false;
    /// It would refuse to start without `--contact`.
    bool lacks_contact = false;
};

/// The point for `JobDescription::fetches` of a job that reads sitemaps.
Prose sitemaps_point();

}  // namespace amble
