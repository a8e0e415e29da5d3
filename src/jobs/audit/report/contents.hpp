#pragma once

#include <nlohmann/json.hpp>

#include <string>

#include "base/json_text.hpp"
#include "jobs/audit/report/issues.hpp"
#include "jobs/audit/report/report.hpp"
#include "jobs/audit/report/table_writer.hpp"

// What goes into report.html. web/audit/types.js describes the summary and each table's rows.
namespace amble::audit {

using Json = nlohmann::json;

/// Leaves out an empty text, a zero and false, which most rows would repeat.
template <class Value>
void set_if_any(Json& object, const char* key, const Value& value) {
    if (value != Value{}) {
        object[key] = value;
    }
}

std::string summary_json(const ReportInput& input);

void write_urls(TableWriter& tables, const ReportInput& input);
void write_links(TableWriter& tables, const Model& model);
void write_findings(TableWriter& tables, const ReportInput& input);
void write_fixed(TableWriter& tables, const Comparison& comparison);
void write_page_changes(TableWriter& tables, const PageDifferences& pages);
void write_renderings(TableWriter& tables, const ReportInput& input);
void write_screenshots(TableWriter& tables, const ReportInput& input);

}  // namespace amble::audit
