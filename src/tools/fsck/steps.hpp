#pragma once

#include <optional>

#include "base/file.hpp"
#include "engine/store/workspace.hpp"
#include "tools/fsck/catalog.hpp"
#include "tools/fsck/fsck.hpp"

// The steps of `amble fsck`: the check, and the two ways to repair.
namespace amble::fsck {

/// Holds the workspace's database and search index against the catalog.
Findings check(Catalog& catalog);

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

/// For a sound database whose archives have suffered: keeps a copy of it, and then makes it do
/// without what they have lost.
void mend(Catalog& catalog, BackupFolder& backup, Repair& repair);

/// Records the archives' damage, and lets go of the records that lay there. It does not commit.
void do_without_damage(Workspace& workspace, const Catalog& catalog, Repair& repair);

/// Makes a new database from the archives, and from what is undamaged in the old one, which it
/// moves aside. The archives are only read. After a crash in here it can be done again.
void rebuild(Catalog& catalog, BackupFolder& backup, Repair& repair);

}  // namespace amble::fsck
