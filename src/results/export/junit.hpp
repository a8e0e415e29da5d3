#pragma once

#include "engine/store/workspace.hpp"
#include "results/export/audit_tables.hpp"
#include "results/export/row_writer.hpp"

namespace amble {

/// The latest audit as JUnit XML: a suite for each family of checks, and a case for each check.
/// Errors and warnings fail their case, notices are its output, and what was not measured is
/// skipped.
void export_junit(Workspace& workspace, const CheckFilter& filter, const TextSink& sink);

}  // namespace amble
