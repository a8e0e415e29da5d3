#pragma once

#include "engine/control/status.hpp"
#include "engine/store/workspace.hpp"

// The status that a job leaves in its workspace, for when it no longer runs.
namespace amble::control {

void save_status(Workspace& workspace, const Status& status);
/// For a job that is not running: the state is `stopped` or `done`.
Status load_status(Workspace& workspace);
/// After the last commit of a run, adds why it failed, and commits. `why` is empty if it did not.
void save_failure(Workspace& workspace, const std::string& why);

/// Sets `disk_used` and `disk_free`.
void measure_disk(Workspace& workspace, Status& status);

}  // namespace amble::control
