#pragma once

#include <functional>

#include "engine/store/page_rows.hpp"
#include "engine/store/workspace.hpp"

namespace amble {

/// Visits each response that the archives hold for a page or a file that was served, oldest first,
/// as the row that it would have had. Only `is_latest` ones have a title. A response that repeats
/// one of the same URL is left out, and so is all of a page that its owner has since withheld.
void each_stored_version(Workspace& workspace,
                         const std::function<void(const PageRow&, bool is_latest)>& visit);

}  // namespace amble
