#pragma once

#include <string>

#include "engine/settings/settings.hpp"
#include "jobs/job_description.hpp"

// What a crawl would do, for `amble about`, `amble notice` and `amble plan`.
namespace amble::crawl {

JobDescription describe_job(const Settings& settings, const std::string& host);
Workload workload_of(const Settings& settings);

}  // namespace amble::crawl
