#pragma once

#include <vector>

#include "jobs/audit/summary.hpp"

namespace amble::audit {

/// What a reader must know to weigh the findings, for the report and the summary alike.
std::vector<Notice> notices_on(const Tally& tally, Ending ending, const Model& model,
                               const Results& results, const AuditSettings& settings);

}  // namespace amble::audit
