#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/schedule/window.hpp"
#include "engine/settings/settings.hpp"

namespace amble::about {

enum class JobKind { crawl, watch, audit };

/// All that a site's owner should know of a job, as plain data.
struct Conduct {
    JobKind job = JobKind::crawl;
    Identity identity;
    /// The very ones that the gate is given.
    Policy policy;
    Policy others_policy;
    /// In the operator's own words. Either may be empty.
    std::string run_by;
    std::string description;

    Scope scope = Scope::host;
    std::optional<std::uint64_t> max_pages;
    std::optional<std::uint64_t> max_pages_a_site;
    std::optional<int> max_depth;
    std::optional<Bytes> max_bandwidth;
    bool has_page_list = false;
    bool has_credentials = false;
    /// Sites that have a table in the config.
    std::size_t special_sites = 0;

    std::optional<Duration> max_time;
    std::optional<Duration> attended;
    std::optional<Window> window;
    /// Such as "daily at 02:30 UTC". Empty if it runs only when it is started.
    std::string schedule;

    // A crawl's.
    bool fetches_files = false;
    bool follows_queries = true;
    /// The value of `--purpose`, if it was given.
    std::string purpose;

    // A watch's.
    std::optional<Duration> recheck;

    // An audit's.
    std::optional<std::uint64_t> max_files;
    bool renders = false;
    bool checks_outside_links = false;
    bool lets_some_beacons_through = false;
    bool replaces_robots = false;
};

/// `--operator` and `--description`, which a job's config file may hold too.
OptionGroup wording_options();

/// What `job` does with these settings, to `host` or, if that is empty, to any site without a
/// table of its own. Throws `Failure` for a bad value.
Conduct conduct_of(std::string_view job, const Config& config, const Settings& settings,
                   const std::string& host = {});

}  // namespace amble::about
