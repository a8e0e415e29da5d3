#pragma once

#include <vector>

#include "results/export/exported_table.hpp"

namespace amble::watch {

/// For `JobType::tables`.
std::vector<ExportedTable> tables();

}  // namespace amble::watch
