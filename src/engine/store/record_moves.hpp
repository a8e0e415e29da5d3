#pragma once

#include "engine/store/workspace.hpp"

// Records leave an archive by being copied to a new one, after which the old file is deleted.
namespace amble {

/// Whole gzip members. Throws `Failure` if the archive ends too soon.
std::string read_records(Workspace& workspace, const ArchivePlace& place);
/// To the workspace's newest archive, which it begins if need be.
ArchivePlace append_records(Workspace& workspace, std::string_view members);

/// Appends a copy, and notes it for `point_rows_at_copies`.
void copy_records(Workspace& workspace, const ArchivePlace& place);
/// Gives the tables whose rows point into the archives.
std::vector<std::string> point_rows_at_copies(sql::Database& database);
/// Commits, and deletes the files whose size is now 0, as the next run would after a crash.
void delete_emptied_archives(Workspace& workspace);

}  // namespace amble
