#pragma once

#include "results/export/tables.hpp"

// The tables of `amble export` that only an audit has. Their fields are part of the interface.
namespace amble {

/// The latest audit's, gravest first. With `ExportOptions::all`, the fixed and unchecked ones too.
void export_findings(Workspace& workspace, const ExportOptions& options, RowWriter& writer);

/// `pages`, with what the checks know of each and a column for each custom extraction.
void export_audited_pages(Workspace& workspace, const ExportOptions& options, RowWriter& writer);

/// Each rendered page's HTML, as served and as rendered.
void export_renderings(Workspace& workspace, const ExportOptions& options, RowWriter& writer);

}  // namespace amble
