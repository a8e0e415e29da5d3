#pragma once

#include "cluster/pg/connection.hpp"
#include "cluster/schema/ids.hpp"
#include "engine/store/start_rows.hpp"
#include "engine/store/workspace.hpp"
#include "jobs/job_type.hpp"

// The one job that a cluster's database holds.
namespace amble::cluster {

struct JobRow {
    JobId id;
    /// A `JobType::name`.
    std::string kind;
    /// From `terms_in`.
    std::string terms;
    std::optional<std::uint64_t> max_pages;
    Time epoch_began;
    std::optional<Time> refresh_began;
    bool retries_failed = false;

    /// Throws `Failure` if this program has no such job.
    const JobType& type() const;
};

/// What a worker wants the job to be.
struct Proposal {
    std::string kind;
    std::string terms;
    std::optional<std::uint64_t> max_pages;
    bool replaces_settings = false;
    /// A worker that comes back must take the job as it finds it.
    bool may_change_job = true;
    bool refreshes = false;
    bool retries_failed = false;
};

std::optional<JobRow> load_job(pg::Connection& connection);
using amble::load_starts;
bool has_live_workers(pg::Connection& connection);

/// Throws `Failure` if the job is another, and may not be changed.
void check_proposal(pg::Connection& connection, const Proposal& proposal);

/// Begins a transaction that keeps other processes from joining meanwhile, and in it stores or
/// checks the job. The caller commits.
JobRow agree_on_job(pg::Connection& connection, const Proposal& proposal);

/// The workspace's name in a cluster. It is given one if it has none.
WorkspaceId id_of(Workspace& workspace);
/// Notes where the workspace lies, and in it which job it belongs to.
void enrol(pg::Connection& connection, Workspace& workspace, JobId job);
/// Ends the lease of the workspace's running worker, and frees all that it holds.
void leave_cluster(pg::Connection& connection, Workspace& workspace);
/// Nothing unless the workspace is a worker's.
std::optional<JobId> job_of(Workspace& workspace);

}  // namespace amble::cluster
