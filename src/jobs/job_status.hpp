#pragma once

#include <memory>

#include "engine/control/status.hpp"
#include "engine/store/workspace.hpp"

// What `amble status` and the web app both say of a job.
namespace amble {

struct JobStatus {
    /// The job's own, brought up to date with its workspace and the user's exclusions.
    control::Status status;
    /// At least as recent as `status`.
    std::unique_ptr<Workspace> workspace;
    /// Whether it ended because the user had excluded all its sites, which is no failure.
    bool was_excluded = false;
};

/// Throws `Failure`.
JobStatus read_job_status(const Path& folder);

}  // namespace amble
