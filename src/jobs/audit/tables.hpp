#pragma once

#include <vector>

#include "results/export/audit_links.hpp"
#include "results/export/audit_tables.hpp"
#include "results/export/exported_table.hpp"

namespace amble::audit {

/// For `JobType::tables`. docs/architecture.md says how to add one.
inline std::vector<ExportedTable> tables() {
    return {{"issues", export_issues},
            {"findings", export_findings},
            {"pages", export_audited_pages},
            {"broken-links", export_broken_links},
            {"redirects", export_redirects},
            {"links", export_audited_links},
            {"renderings", export_renderings, false}};
}

}  // namespace amble::audit
