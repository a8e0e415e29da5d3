#pragma once

#include <string_view>

#include "results/export/tables.hpp"

namespace amble {

/// A table of `amble export`.
struct ExportedTable {
    std::string_view name;
    void (*write)(Workspace&, const ExportOptions&, RowWriter&);
    bool is_in_workbook = true;
};

template <void (*Export)(Workspace&, RowWriter&)>
void without_options(Workspace& workspace, const ExportOptions& /*options*/, RowWriter& writer) {
    Export(workspace, writer);
}

}  // namespace amble
