#pragma once

#include <functional>

#include "cluster/schema/job.hpp"

// Moves the job of a workspace into a cluster. Everything throws `Failure`.
namespace amble::migration {

struct Moved {
    std::uint64_t sites = 0;
    std::uint64_t pages = 0;
    std::uint64_t queued = 0;
    std::uint64_t requests = 0;
};

/// Told how many rows have gone, and how many there are.
using OnProgress = std::function<void(std::uint64_t done, std::uint64_t all)>;

enum class MoveState {
    not_moved,
    /// The database has it all, but the workspace was not told before a cut.
    arrived,
    moved
};

/// Refuses a job that no cluster can run.
void check_movable(Workspace& workspace);
pg::Connection connect_for_move(const pg::Address& address);
/// Refuses a database that holds another job, and a workspace that belongs to another database.
MoveState find_job(Workspace& workspace, pg::Connection& connection);

/// The database takes all of it or nothing. The workspace, which must be open for its job, is then
/// a worker's.
Moved move_job(Workspace& workspace, pg::Connection& connection,
               const OnProgress& on_progress = {});

}  // namespace amble::migration
