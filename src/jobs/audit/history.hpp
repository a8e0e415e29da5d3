#pragma once

#include <optional>

#include "engine/store/workspace.hpp"
#include "jobs/audit/checks/config.hpp"
#include "jobs/audit/report/report.hpp"

// What an audit saves for the next to compare with. Each function throws `Failure`.
namespace amble::audit {

/// Gives the model what earlier audits knew of its pages.
void load_saved_pages(Workspace& workspace, Model& model);
void store_saved_pages(sql::Database& database, const Model& model);

/// Replaces the workspace's findings, and says how they changed. Nothing for a first audit.
///
/// An earlier finding that could not be looked for again is kept, so that it is neither fixed now
/// nor new the next time.
std::optional<Comparison> save_findings(Workspace& workspace, const Model& model,
                                        const Results& results, const Settings& checks);

bool has_findings(sql::Database& database);

}  // namespace amble::audit
