#pragma once

#include "engine/control/order.hpp"

// Steers the job of a workspace from another process. Safe to call from any thread.
namespace amble::control {

/// Returns once the job has carried it out; for `stop`, once it has let go of the workspace.
/// An error if no job is running there, or it is another user's.
Result<Answer> steer(const Path& workspace, const Order& order);

/// From the running job, or else from what the last one left. It is no sign for `--attended`.
Result<Status> read_status(const Path& workspace);

}  // namespace amble::control
