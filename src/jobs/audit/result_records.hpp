#pragma once

#include "engine/store/audit_rows.hpp"
#include "jobs/audit/audit_settings.hpp"
#include "jobs/audit/report/issues.hpp"

// What the workspace keeps of an audit that has ended. Each function throws `Failure`.
namespace amble::audit {

/// Adds to the rows of `pages` what is known only after the whole site is read.
void record_url_metrics(sql::Database& database, const Model& model, const Results& results,
                        const Issues& issues, const AuditSettings& settings);

/// Where redirects and links to other sites lead.
void record_outcomes(sql::Database& database, const Model& model, const Results& results,
                     const AuditSettings& settings);

/// Keeps the pages for later comparisons, and forgets those of all audits but this and the last.
void record_page_states(sql::Database& database, const Model& model, const Results& results,
                        const AuditRow& audit);

}  // namespace amble::audit
