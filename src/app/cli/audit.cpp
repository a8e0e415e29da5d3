#include <unistd.h>

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/cli/display.hpp"
#include "app/cli/job_control.hpp"
#include "app/cli/job_setup.hpp"
#include "app/cli/output.hpp"
#include "engine/settings/common_options.hpp"
#include "jobs/audit/conclusion.hpp"

namespace amble::cli {
namespace {

/// Without a start URL, the first page of the list names the site.
ImpliedStarts start_implied_by(const audit::UrlList& list, const Config& config) {
    const Values values = config.general();
    if (list.pages.empty() || values.find(option::start) || values.find(option::seeds)) {
        return {};
    }
    return {{list.pages.front()}, list.file};
}

audit::AuditSummary audit_site(const JobSetup& setup, const audit::AuditSettings& settings) {
    JobControl control("audit", setup);
    const auto staging =
        settings.robots_file ? std::optional(audit::look_up_staging(setup.settings)) : std::nullopt;
    const auto workspace = Workspace::open_for_job(setup.folder, "audit");
    audit::settle_last_audit(*workspace);
    Display display(setup.quiet);
    Engine engine(setup.settings, *workspace, display, &control.channel());
    audit::Audit job(engine, settings, staging);
    const RunTotals totals = engine.run(job, control.interrupt());
    display.clear();
    return audit::conclude(engine, job, settings, totals);
}

Exit run_audit(const Invocation& invocation) {
    const Config config = load_config(invocation, audit::options());
    const audit::UrlList list = audit::read_url_list(config);
    JobSetup setup =
        set_up_job(config, "audit", audit::profiles(config), start_implied_by(list, config));
    const audit::AuditSettings settings = audit::read_audit_settings(config, setup.settings, list);
    setup.settings.guard.named_hosts.insert(settings.asset_hosts.begin(),
                                            settings.asset_hosts.end());
    std::ranges::for_each(list.warnings, tell_warning);

    const audit::AuditSummary summary = audit_site(setup, settings);
    setup.json ? print(to_json(summary) + "\n") : tell(to_text(summary, has_colour(STDERR_FILENO)));
    if (!summary.tally.failure.empty()) {
        throw Failure(cannot_do(summary.tally.failure));
    }
    if (summary.run.ending == Ending::interrupted) {
        return Exit::interrupted;
    }
    if (!summary.verdict.empty()) {
        tell_error(summary.verdict);
        return Exit::answer_is_no;
    }
    return Exit::done;
}

}  // namespace

Command audit_command() {
    return {"audit",
            "URL",
            "Render a site, and write report.html on what to fix",
            R"(  amble audit example.com
  amble audit example.com --max-pages none --external --asset-host cdn.example.com
  amble audit http://localhost:3000/ --no-render --fail-on error --only-new

An audit reads up to 500 pages and 1,000 files; --max-pages none lifts both caps.
Run it again in the same folder to see what is new and what was fixed.
--profile is `audit` (no gap; 3 requests at once, or 10 with --no-render) or `own` (16).
)",
            audit::options(),
            run_audit};
}

}  // namespace amble::cli
