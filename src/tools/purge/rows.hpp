#pragma once

#include "engine/gate/exclusion_list.hpp"
#include "engine/store/workspace.hpp"

namespace amble::purge {

/// Fills the temporary table `purged (url, key)` with the workspace's URLs that are forbidden.
/// False if there are none.
bool mark_purged_urls(sql::Database& database, const ExclusionList& exclusions);

/// Deletes the rows of those URLs, but not their requests. Returns how many pages that was.
std::uint64_t delete_rows(Workspace& workspace, const ExclusionList& exclusions);

/// Throws `Failure` unless the file is gone.
void delete_file(const Path& file);

}  // namespace amble::purge
