#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "results/export/tables.hpp"

// The tables of `amble export` that only an audit has. Their fields are part of the interface.
namespace amble {

/// The latest audit's, gravest first. With `ExportOptions::all`, the fixed and unchecked ones too.
void export_findings(Workspace& workspace, const ExportOptions& options, RowWriter& writer);

/// The findings by check and severity, in the order of the report.
void export_issues(Workspace& workspace, const ExportOptions& options, RowWriter& writer);

/// `pages`, with what the checks know of each and a column for each custom extraction.
void export_audited_pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer);

/// Each rendered page's HTML, as served and as rendered.
void export_renderings(Workspace& workspace, const ExportOptions& options, RowWriter& writer);

/// Chooses checks by their ids. Without any name, it takes all.
class CheckFilter {
public:
    CheckFilter() = default;
    /// A name that ends in "*" is a prefix.
    explicit CheckFilter(std::vector<std::string> names) : names_(std::move(names)) {}

    bool passes(std::string_view check) const;
    /// Leaves out the rows whose field `check` does not pass. This and `writer` must outlive it.
    std::unique_ptr<RowWriter> before(RowWriter& writer) const;

private:
    std::vector<std::string> names_;
};

}  // namespace amble
