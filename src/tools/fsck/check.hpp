#pragma once

#include "engine/store/workspace.hpp"
#include "tools/fsck/catalog.hpp"
#include "tools/fsck/fsck.hpp"

namespace amble::fsck {

/// Holds the workspace's database and search index against the catalog.
Findings check(Catalog& catalog);

}  // namespace amble::fsck
