#include "app/cli/printing.hpp"

#include "base/terminal.hpp"
#include "engine/store/workspace.hpp"

namespace amble::cli {

Path to_print_from(Path folder) {
    const Path database = folder / Workspace::database_name;
    spool_output_when([database, most = sql::journal_size(database) + megabytes(4)] {
        return sql::journal_size(database) > most;
    });
    return folder;
}

}  // namespace amble::cli
