#include "jobs/watch/tables.hpp"

#include "jobs/watch/page_history.hpp"

namespace amble::watch {

std::vector<ExportedTable> tables() {
    return {{"changes", [](Workspace& workspace, const ExportOptions& options, RowWriter& writer) {
                 export_changes(workspace, options.all, writer);
             }}};
}

}  // namespace amble::watch
