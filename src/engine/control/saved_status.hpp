#pragma once

#include "engine/control/status.hpp"
#include "engine/store/workspace.hpp"

// The status that a job leaves in its workspace, for when it no longer runs.
namespace amble::control {

void save_status(Workspace& workspace, const Status& status);
/// For a job that is not running: the state is `stopped` or `done`.
Status load_status(Workspace& workspace);

/// Sets `disk_used` and `disk_free`.
void measure_disk(Workspace& workspace, Status& status);

}  // namespace amble::control
