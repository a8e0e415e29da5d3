#pragma once

#include "engine/control/order.hpp"

// Steers the job of a workspace from another process. Safe to call from any thread.
namespace amble::control {

/// Returns once the job has carried out the order; for `stop`, once it has released the workspace.
/// An error if no job is running there, or it is another user's.
Result<Answer> steer(const Path& workspace, const Order& order);

/// The running job's status, or else the last one saved. It does not reset the `--attended` timer.
Result<Status> read_status(const Path& workspace);

}  // namespace amble::control
