#pragma once

#include <vector>

#include "results/export/audit_tables.hpp"
#include "results/export/exported_table.hpp"

namespace amble::audit {

/// For `JobType::tables`. docs/architecture.md says how to add one.
inline std::vector<ExportedTable> tables() {
    return {{"findings", export_findings},
            {"pages", export_audited_pages},
            {"renderings", export_renderings, false}};
}

}  // namespace amble::audit
