#include "jobs/audit/job_type.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/terminal.hpp"
#include "engine/control/saved_status.hpp"
#include "engine/loop/engine.hpp"
#include "engine/store/workspace_files.hpp"
#include "jobs/audit/conclusion.hpp"
#include "jobs/audit/description.hpp"
#include "jobs/audit/replay.hpp"
#include "jobs/audit/tables.hpp"
#include "jobs/display.hpp"

namespace amble::audit {
namespace {

/// Without a start URL, the first page of the list names the site.
GivenPages read_given_pages(const amble::Config& config) {
    const Values values = config.general();
    const UrlList list = read_url_list(config);
    GivenPages given{.pages = list.pages, .file = list.file, .warnings = list.warnings};
    std::ranges::move(read_redirect_map(values).warnings, std::back_inserter(given.warnings));
    if (!list.pages.empty() && !values.find(option::start) && !values.find(option::seeds)) {
        given.starts = {list.pages.front()};
    }
    return given;
}

AuditSummary audit_site(JobHost& host, const JobSetup& setup, const AuditSettings& settings) {
    // First, so that not even the name of an excluded site is looked up.
    host.take_control();
    const auto staging =
        settings.robots_file ? std::optional(look_up_staging(setup.settings)) : std::nullopt;
    Workspace& workspace = host.open_workspace();
    settle_last_audit(workspace);
    Display display(setup.quiet);
    Engine engine(setup.settings, workspace, display, &host.channel());
    Audit job(engine, settings, staging);
    const RunTotals totals = engine.run(job, host.interrupt());
    display.clear();
    AuditSummary summary = conclude(engine, job, settings, totals);
    control::save_failure(workspace, summary.tally.failure);
    return summary;
}

Exit run(JobHost& host) {
    JobSetup& setup = host.setup();
    const AuditSettings settings =
        read_audit_settings(setup.settings, read_url_list(setup.settings.config));
    setup.settings.guard.named_hosts.insert(settings.asset_hosts.begin(),
                                            settings.asset_hosts.end());

    const AuditSummary summary = audit_site(host, setup, settings);
    setup.json ? print(to_json(summary) + "\n") : tell(to_text(summary, has_colour(STDERR_FILENO)));
    if (!summary.tally.failure.empty()) {
        throw Failure(cannot_do(summary.tally.failure));
    }
    if (summary.run.ending == Ending::interrupted) {
        return Exit::interrupted;
    }
    if (!summary.fail_on_met.empty()) {
        tell_error(summary.fail_on_met);
        return Exit::answer_is_no;
    }
    return Exit::done;
}

}  // namespace

const JobType& job_type() {
    static const JobType type{
        .name = "audit",
        .arguments = "URL",
        .summary = "Render a site, and write report.html on what to fix",
        .examples = R"(  amble audit example.com
  amble audit example.com --max-pages none --external --asset-host cdn.example.com
  amble audit example.com --redirects migration.csv --segment blog=^/blog/
  amble audit http://localhost:3000/ --no-render --fail-on error --only-new

An audit reads up to 500 pages and 1,000 files; --max-pages none lifts both caps.
Run it again in the same folder to see what is new and what was fixed.
--profile is `audit` (no gap; 3 requests at once, or 10 with --no-render) or `own` (16).
)",
        .options = options(),
        .profiles = profiles,
        .read_given_pages = read_given_pages,
        .run = run,
        .describe = describe_job,
        .workload = workload_of,
        .replay = make_replay,
        .tables = tables(),
        .report = {.file = workspace_file::report},
    };
    return type;
}

}  // namespace amble::audit
