#pragma once

#include <optional>
#include <vector>

#include "engine/loop/run_context.hpp"
#include "engine/store/page_rows.hpp"
#include "jobs/audit/reading.hpp"
#include "jobs/audit/report/report.hpp"

// What the workspace keeps of an audit's pages and files. Each function throws `Failure`.
namespace amble::audit {

/// Writes an audit's rows. Until it has read something, they wait in memory and the last audit's
/// stay, so that a site which is down costs no results.
class Records {
public:
    /// The arguments must outlive it. In a workspace without an earlier audit, it begins at once.
    Records(RunContext& run, const AuditSettings& settings);

    /// Drops the last audit's pages, but not what the next comparison needs. Only the first call
    /// counts.
    void begin();
    bool has_begun() const { return has_begun_; }
    void add(const Reading& reading, const Route& route);

private:
    RunContext& run_;
    const AuditSettings& settings_;
    bool has_begun_ = false;
    std::vector<PageRow> waiting_;
};

void record_reading(RunContext& run, const Reading& reading, const Route& route);

std::optional<PageCopy> stored_copy_of(Workspace& workspace, const Url& url);

/// Nothing unless the page was rendered.
std::optional<PageSources> sources_of(Workspace& workspace, std::string_view url);
std::optional<std::string> screenshot_of(Workspace& workspace, std::string_view url);

}  // namespace amble::audit
