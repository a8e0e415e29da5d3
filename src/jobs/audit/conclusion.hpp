#pragma once

#include "jobs/audit/audit.hpp"
#include "jobs/audit/summary.hpp"

namespace amble::audit {

/// After the run, however it ended: runs the checks, commits the findings and writes report.html.
/// An audit that read nothing leaves those of the last one as they are. Throws `Failure`.
AuditSummary conclude(JobEnvironment& engine, Audit& audit, const AuditSettings& settings,
                      const RunTotals& run);

}  // namespace amble::audit
