#pragma once

#include <vector>

#include "results/export/exported_table.hpp"

namespace amble::crawl {

/// For `JobType::tables`. docs/architecture.md says how to add one.
inline std::vector<ExportedTable> tables() {
    return {{"pages", export_crawled_pages}};
}

}  // namespace amble::crawl
