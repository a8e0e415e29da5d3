#pragma once

#include <vector>

#include "engine/loop/run_totals.hpp"
#include "jobs/audit/report/report.hpp"
#include "jobs/audit/tally.hpp"

namespace amble::audit {

/// What a reader must know to weigh the findings, for the report and the summary alike.
std::vector<Notice> notices_on(const Tally& tally, Ending ending, const Circumstances& audit,
                               const AuditSettings& settings);

}  // namespace amble::audit
