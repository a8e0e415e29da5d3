#pragma once

#include <vector>

#include "results/export/exported_table.hpp"

namespace amble::crawl {

/// For `JobType::tables`. docs/architecture.md says how to add one.
std::vector<ExportedTable> tables();

}  // namespace amble::crawl
