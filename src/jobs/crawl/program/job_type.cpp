#include "jobs/crawl/program/job_type.hpp"

#include "base/terminal.hpp"
#include "engine/control/saved_status.hpp"
#include "engine/loop/engine.hpp"
#include "engine/store/workspace_files.hpp"
#include "jobs/crawl/crawl.hpp"
#include "jobs/crawl/program/description.hpp"
#include "jobs/crawl/program/replay.hpp"
#include "jobs/crawl/program/tables.hpp"
#include "jobs/display.hpp"
#include "results/crawl_report/report.hpp"

namespace amble::crawl {
namespace {

Exit run(JobHost& host) {
    const PreparedCrawl job = prepare(host);
    Workspace& workspace = host.open_workspace();
    Display display(job.setup.quiet);
    Engine engine(job.setup.settings, workspace, display, &host.channel());
    Crawl crawl(engine, job.settings);
    const Summary summary = crawl.finish_after([&] { return engine.run(crawl, host.interrupt()); });
    display.clear();
    control::save_failure(workspace, summary.failure);
    return conclude(summary, job.setup);
}

}  // namespace

PreparedCrawl prepare(JobHost& host) {
    PreparedCrawl job{read_crawl_settings(host.setup().settings.config), host.setup()};
    require_contact(job.settings, job.setup.settings);
    // Before a workspace is made, in case there is no browser.
    read_render_settings(job.setup.settings);
    return job;
}

Exit conclude(const Summary& summary, const JobSetup& setup) {
    setup.json ? print(to_json(summary) + "\n") : tell(to_text(summary));
    if (!summary.failure.empty()) {
        throw Failure(cannot_do(summary.failure));
    }
    return summary.run.ending == Ending::interrupted ? Exit::interrupted : Exit::done;
}

const JobType& job_type() {
    static const JobType type{
        .name = "crawl",
        .arguments = "URL...",
        .summary = "Archive a site's pages, documents and embeds; run it again to resume",
        .examples = R"(  amble crawl example.com --contact you@example.org
  amble crawl http://127.0.0.1:8080/ --profile own --render
  amble crawl example.com/docs/ --scope path
  amble crawl --seeds sites.txt --delay 5s --max-time 3h
  amble crawl --profile broad --seeds top-1m.csv.gz --contact you@example.org --max-disk 200GB
  amble crawl example.com --refresh
  amble crawl --seeds sites.txt --cluster postgresql://amble@db.example.org/crawl

--profile is `site` (one request at a time, 1 s apart), `own` (16 at once, no gap) or `broad`
(links anywhere, 180 s apart on average to each domain, for 3 hours and to depth 5).
D is a duration, like 250ms, 1.5s, 5m, 3h or 7d. SIZE is like 5MB or 512KiB.
)",
        .options = options(),
        .profiles = [](const Config&) { return profiles(); },
        .run = run,
        .describe = describe_job,
        .workload = workload_of,
        .replay = make_replay,
        .tables = tables(),
        .report = {.file = workspace_file::report, .render = crawl_report::render_report},
        .keeps_frontier = true,
    };
    return type;
}

}  // namespace amble::crawl
