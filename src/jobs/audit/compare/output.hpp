#pragma once

#include <string>

#include "jobs/audit/compare/differences.hpp"
#include "results/export/row_writer.hpp"

// The forms in which `amble compare` gives what differs.
namespace amble::audit {

/// A row for each change: `path`, `field`, `before` and `after`.
void write_rows(const PageDifferences& found, RowWriter& writer);

/// For a terminal.
std::string to_text(const PageDifferences& found, const AuditRow& before, const AuditRow& after);

/// One file that works offline.
std::string to_html(const PageDifferences& found, const AuditRow& before, const AuditRow& after);

}  // namespace amble::audit
