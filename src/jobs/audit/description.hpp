#pragma once

#include <string>

#include "engine/settings/settings.hpp"
#include "jobs/job_description.hpp"

// What an audit would do, for `amble about`, `amble notice` and `amble plan`.
namespace amble::audit {

JobDescription describe_job(const amble::Settings& settings, const std::string& host);
Workload workload_of(const amble::Settings& settings);

}  // namespace amble::audit
