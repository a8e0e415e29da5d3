#pragma once

#include <optional>

#include "base/file.hpp"

namespace amble::fsck {

/// A new folder in the workspace for what a repair replaces. Methods throw `Failure`.
class BackupFolder {
public:
    explicit BackupFolder(Path workspace) : workspace_(std::move(workspace)) {}

    /// Where to keep a file of that name. The first call makes the folder.
    Path place_for(const Path& name);
    /// Moves a file of the workspace there, if it exists.
    void take(const Path& name);
    /// Makes the names of what was kept durable, and those in the workspace.
    void sync() const;

    const std::optional<Path>& folder() const { return folder_; }

private:
    Path workspace_;
    std::optional<Path> folder_;
};

void move_file(const Path& from, const Path& to);

}  // namespace amble::fsck
