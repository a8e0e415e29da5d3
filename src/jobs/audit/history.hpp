#pragma once

#include <optional>

#include "engine/store/workspace.hpp"
#include "jobs/audit/report/report.hpp"

// What an audit saves for the next to compare with. Each function throws `Failure`.
namespace amble::audit {

/// Whether it read every page that it could find.
bool is_whole(const AuditContext& audit);

/// Gives the model what earlier audits knew of its pages.
void load_saved_pages(Workspace& workspace, Model& model);
void store_saved_pages(sql::Database& database, const Model& model);

/// Says how the findings differ from those of the `previous` audit, and marks the stored ones that
/// are gone. One that could not be looked for again is kept, so that it is neither fixed now nor
/// new later.
Comparison compare_findings(sql::Database& database, const Model& model, const Results& results,
                            const AuditRow& previous);

/// Replaces the latest findings, issues and checks with those of the audit of this number.
void save_findings(sql::Database& database, const ReportInput& audit, std::int64_t number);

bool has_findings(sql::Database& database);

}  // namespace amble::audit
