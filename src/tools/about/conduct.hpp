#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/schedule/window.hpp"
#include "engine/settings/settings.hpp"
#include "jobs/job_type.hpp"

namespace amble::about {

/// All that a site's owner should know of a job, as plain data.
struct Conduct {
    JobDescription job;
    Identity identity;
    /// The very ones that the gate is given.
    Policy policy;
    Policy others_policy;
    /// In the operator's own words. Either may be empty.
    std::string run_by;
    std::string description;

    std::optional<Bytes> max_bandwidth;
    bool has_credentials = false;
    /// Sites that have a table in the config.
    std::size_t special_sites = 0;

    std::optional<Duration> max_time;
    std::optional<Duration> attended;
    std::optional<Window> window;
};

/// `--operator` and `--description`, which a job's config file may hold too.
OptionGroup wording_options();

/// What `job` does with these settings, to `host` or, if that is empty, to any site without a
/// table of its own. Throws `Failure` for a bad value.
Conduct conduct_of(const JobType& job, const Config& config, const Settings& settings,
                   const std::string& host = {});

}  // namespace amble::about
