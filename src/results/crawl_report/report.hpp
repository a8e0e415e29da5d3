#pragma once

#include "engine/store/workspace.hpp"

namespace amble::crawl_report {

/// A crawl as it stands, as one HTML file that works offline.
std::string render_report(Workspace& workspace);

}  // namespace amble::crawl_report
