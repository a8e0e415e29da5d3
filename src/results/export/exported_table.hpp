#pragma once

#include <string_view>
#include <variant>

#include "results/export/tables.hpp"

namespace amble {

/// A table of `amble export`.
struct ExportedTable {
    /// It needs the archives, or tables that no cluster has.
    using FromWorkspace = void (*)(Workspace&, const ExportOptions&, RowWriter&);
    using FromDatabase = void (*)(sql::Connection&, const ExportOptions&, RowWriter&);
    /// A stored table, with its columns for fields and in the order of the first. A cluster's
    /// workers share it, as `ChangeLog::follow_plain` says.
    using Plain = const sql::AnyTable*;

    std::string_view name;
    std::variant<FromWorkspace, FromDatabase, Plain> source;
    bool is_in_workbook = true;

    /// `workspace` is null for a cluster, which cannot give a table that needs one.
    void write(sql::Connection& database, Workspace* workspace, const ExportOptions& options,
               RowWriter& writer) const;
};

}  // namespace amble
