#pragma once

#include "tools/fsck/backup_folder.hpp"
#include "tools/fsck/catalog.hpp"
#include "tools/fsck/fsck.hpp"

namespace amble::fsck {

/// Makes a new database from the archives, and from what is undamaged in the old one, which it
/// moves aside. The archives are only read. After a crash in here it can be done again.
void rebuild(Catalog& catalog, BackupFolder& backup, Repair& repair);

}  // namespace amble::fsck
