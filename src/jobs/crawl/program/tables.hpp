#pragma once

#include <vector>

#include "results/export/exported_table.hpp"

namespace amble::crawl {

/// For `JobType::tables`.
std::vector<ExportedTable> tables();

}  // namespace amble::crawl
