#pragma once

#include <atomic>
#include <vector>

#include "jobs/job_type.hpp"
#include "jobs/watch/watcher.hpp"

namespace amble::watch {

const JobType& job_type();

// The first and last steps of `amble watch`, which a cluster's worker takes too.

struct PreparedWatch {
    WatchSettings settings;
    const JobSetup& setup;
    std::vector<Source> sources;
};

PreparedWatch prepare(JobHost& host);
/// Makes one visit, or a daemon's visits, and prints their digests.
Exit visit_as_told(Watcher& watcher, const PreparedWatch& job, const std::atomic<bool>& interrupt);

}  // namespace amble::watch
