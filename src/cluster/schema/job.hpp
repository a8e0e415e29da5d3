#pragma once

#include "cluster/pg/connection.hpp"
#include "cluster/schema/ids.hpp"
#include "engine/settings/start.hpp"
#include "engine/store/workspace.hpp"

// The one job that a cluster's database holds.
namespace amble::cluster {

struct JobRow {
    JobId id;
    /// "crawl" or "watch".
    std::string kind;
    /// From `terms_in`.
    std::string terms;
    std::optional<std::uint64_t> max_pages;
    Time epoch_began;
    std::optional<Time> refresh_began;
    bool retries_failed = false;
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
/// In the order first given.
std::vector<Start> load_starts(pg::Connection& connection);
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
/// Nothing unless the workspace is a worker's.
std::optional<JobId> job_of(Workspace& workspace);

}  // namespace amble::cluster
