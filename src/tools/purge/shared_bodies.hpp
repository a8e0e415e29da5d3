#pragma once

#include "engine/store/workspace.hpp"

namespace amble::purge {

/// A crawl stores a body once, so another site's page may have only a `revisit` record that refers
/// to a purged one. Each such page gets a `response` record of its own. The places of the records
/// that these replace go in the temporary table `superseded`.
void rescue_shared_bodies(Workspace& workspace);

}  // namespace amble::purge
