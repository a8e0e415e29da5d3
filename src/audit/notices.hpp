#pragma once

#include <vector>

#include "audit/tally.hpp"
#include "audit_report/report.hpp"
#include "engine/run_totals.hpp"

namespace amble::audit {

/// What a reader must know to weigh the findings, for the report and the summary alike.
std::vector<Notice> notices_on(const Tally& tally, Ending ending, const Circumstances& audit,
                               const AuditSettings& settings);

}  // namespace amble::audit
