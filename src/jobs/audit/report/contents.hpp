#pragma once

#include <string>

#include "jobs/audit/report/issues.hpp"
#include "jobs/audit/report/report.hpp"
#include "jobs/audit/report/table_writer.hpp"

// What goes into report.html. web/audit/types.js describes the summary and each table's rows.
namespace amble::audit {

std::string summary_json(const ReportInput& input);
/// HTML for a viewer that runs no scripts, such as the preview of a mail attachment.
std::string plain_summary(const ReportInput& input, const Issues& issues);

void write_urls(TableWriter& tables, const ReportInput& input);
void write_links(TableWriter& tables, const Model& model);
void write_findings(TableWriter& tables, const ReportInput& input, const Issues& issues);
void write_fixed(TableWriter& tables, const Comparison& comparison);
void write_renderings(TableWriter& tables, const ReportInput& input);
void write_screenshots(TableWriter& tables, const ReportInput& input);

}  // namespace amble::audit
