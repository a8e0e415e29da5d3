#include "jobs/audit/tables.hpp"

#include "results/export/audit_tables.hpp"

namespace amble::audit {

std::vector<ExportedTable> tables() {
    return {{"findings", export_findings},
            {"pages", export_audited_pages},
            {"renderings", without_options<export_renderings>, false}};
}

}  // namespace amble::audit
