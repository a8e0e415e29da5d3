#pragma once

#include <string>

#include "engine/settings/settings.hpp"
#include "jobs/job_type.hpp"

namespace amble::about {

/// All that a site's owner should know of a job. The settings must outlive it.
struct Conduct {
    JobDescription job;
    const Settings& settings;
    /// The part of them that holds for the site.
    const SiteSettings& site;
    /// In the operator's own words. Either may be empty.
    std::string run_by;
    std::string description;

    const Policy& others_policy() const { return settings.sites.general.others_policy; }
    bool has_credentials() const;
    /// How many other sites have a table in the config.
    std::size_t special_sites() const;
};

/// `--operator` and `--description`, which a job's config file may hold too.
OptionGroup wording_options();

/// What `job` does with these settings, to `host` or, if that is empty, to any site without a
/// table of its own. Throws `Failure` for a bad value.
Conduct conduct_of(const JobType& job, const Settings& settings, const std::string& host = {});

}  // namespace amble::about
