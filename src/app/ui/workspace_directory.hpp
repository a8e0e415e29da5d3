#pragma once

#include <atomic>
#include <vector>

#include "base/process/child.hpp"
#include "cluster/pg/address.hpp"

namespace amble::ui {

/// The folder whose workspaces the app shows. A job goes by the name of its workspace.
class WorkspaceDirectory {
public:
    /// `closing` cuts short the commands that it runs, though never a job.
    WorkspaceDirectory(Path folder, const std::atomic<bool>& closing)
        : folder_(std::move(folder)), closing_(closing) {}

    /// In place of a folder, the one job of a cluster.
    WorkspaceDirectory(pg::Address cluster, const std::atomic<bool>& closing)
        : cluster_(std::move(cluster)), closing_(closing) {}

    const std::optional<pg::Address>& cluster() const { return cluster_; }
    const std::atomic<bool>& closing() const { return closing_; }
    const Path& folder() const { return folder_; }
    std::vector<std::string> names() const;

    /// Where a job of this name is, or would be. Throws for a name that would lead elsewhere.
    Path place_for(const std::string& name) const;
    /// The same, but throws unless there is a workspace.
    Path workspace(const std::string& name) const;

    /// The flag that names this job to a command that `run` runs.
    std::string flag_for(const std::string& name) const;
    /// Runs `amble ARGUMENTS` in the folder.
    process::Output run(std::vector<std::string> arguments) const;

private:
    Path folder_;
    std::optional<pg::Address> cluster_;
    const std::atomic<bool>& closing_;
};

}  // namespace amble::ui
