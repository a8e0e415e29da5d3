#pragma once

#include "engine/store/workspace.hpp"
#include "tools/purge/purge.hpp"

namespace amble::purge {

/// Writes anew each archive that has records of the URLs in the table `purged`, without those.
/// Each is committed by itself, so this needs room for one archive at most.
void delete_records(Workspace& workspace, Purged& purged);

}  // namespace amble::purge
