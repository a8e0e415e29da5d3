#pragma once

#include "engine/store/workspace.hpp"
#include "tools/fsck/backup_folder.hpp"
#include "tools/fsck/catalog.hpp"
#include "tools/fsck/fsck.hpp"

namespace amble::fsck {

/// For a sound database whose archives have suffered: keeps a copy of it, and then makes it do
/// without what they have lost.
void mend(Catalog& catalog, BackupFolder& backup, Repair& repair);

/// Records the archives' damage, and lets go of the records that lay there. It does not commit.
void do_without_damage(Workspace& workspace, const Catalog& catalog, Repair& repair);

}  // namespace amble::fsck
