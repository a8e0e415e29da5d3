#pragma once

#include <optional>

#include "engine/loop/run_context.hpp"
#include "jobs/audit/reading.hpp"
#include "jobs/audit/report/report.hpp"

// What the workspace keeps of an audit's pages and files. Each function throws `Failure`.
namespace amble::audit {

/// Drops the last audit's pages, but not what the next comparison needs.
void begin_records(RunContext& run, const AuditSettings& settings);
void record_reading(RunContext& run, const Reading& reading, const Route& route);
/// Adds what is known only after the whole site is read, such as depths and inlinks.
void record_url_metrics(sql::Database& database, const Model& model, const Results& results);

std::optional<PageCopy> stored_copy_of(Workspace& workspace, const Url& url);

/// Nothing unless the page was rendered.
std::optional<PageSources> sources_of(Workspace& workspace, std::string_view url);
std::optional<std::string> screenshot_of(Workspace& workspace, std::string_view url);

}  // namespace amble::audit
