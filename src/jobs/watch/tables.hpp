#pragma once

#include <vector>

#include "jobs/watch/page_history.hpp"
#include "results/export/exported_table.hpp"

namespace amble::watch {

/// For `JobType::tables`. docs/architecture.md says how to add one.
inline std::vector<ExportedTable> tables() {
    return {{"changes", export_changes}};
}

}  // namespace amble::watch
