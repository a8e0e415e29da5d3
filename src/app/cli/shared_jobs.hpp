#pragma once

#include "app/cli/job_command.hpp"

namespace amble::cli {

/// Runs a job as one of a cluster's workers.
using RunAsWorker = Exit (*)(CommandHost&);

/// Null for a job that no cluster can share.
RunAsWorker worker_for(const JobType& type);

}  // namespace amble::cli
