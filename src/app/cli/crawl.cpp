#include "jobs/crawl/crawl.hpp"

#include "app/cli/command.hpp"
#include "app/cli/display.hpp"
#include "app/cli/job_control.hpp"
#include "app/cli/job_setup.hpp"
#include "app/cli/output.hpp"
#include "cluster/shared_crawl/shared_crawl.hpp"

namespace amble::cli {
namespace {

OptionGroups crawl_options() {
    OptionGroups groups = crawl::options();
    groups.push_back(cluster::worker_options());
    return groups;
}

crawl::Summary crawl_alone(const JobSetup& setup, const crawl::CrawlSettings& settings) {
    JobControl control("crawl", setup);
    const auto workspace = Workspace::open_for_job(setup.folder, "crawl");
    cluster::refuse_worker_workspace(*workspace);
    Display display(setup.quiet);
    Engine engine(setup.settings, *workspace, display, &control.channel());
    crawl::Crawl job(engine, settings);
    return job.finish(engine.run(job, control.interrupt()));
}

crawl::Summary crawl_as_worker(const JobSetup& setup, const crawl::CrawlSettings& settings,
                               const cluster::Membership& membership) {
    const cluster::Proposal proposal = cluster::propose_crawl(membership, setup.settings, settings);
    cluster::check_cluster(membership.address, proposal);
    JobControl control("crawl", setup);
    const auto workspace = Workspace::open_for_job(setup.folder, "crawl");
    Display display(setup.quiet);
    cluster::Worker worker(membership, proposal, setup.settings, *workspace, display,
                           control.interrupt());
    worker.after_joining([&] { control.follow_cluster(membership, *workspace); });
    crawl::Summary summary =
        cluster::share_crawl(worker, settings, display, &control.channel(), control.interrupt());
    summary.cluster = membership.address.name();
    return summary;
}

Exit run_crawl(const Invocation& invocation) {
    const Config config = load_config(invocation, crawl_options());
    const auto membership = cluster::read_membership(config.general());
    const crawl::CrawlSettings settings = crawl::read_crawl_settings(config);
    const JobSetup setup = set_up_job(config, "crawl", crawl::profiles());
    crawl::require_contact(settings, setup.settings);
    const crawl::Summary summary =
        membership ? crawl_as_worker(setup, settings, *membership) : crawl_alone(setup, settings);
    setup.json ? print(to_json(summary) + "\n") : tell(to_text(summary));
    if (!summary.failure.empty()) {
        throw Failure(cannot_do(summary.failure));
    }
    return summary.run.ending == Ending::interrupted ? Exit::interrupted : Exit::done;
}

}  // namespace

Command crawl_command() {
    return {"crawl",
            "URL...",
            "Follow a site's links and archive its pages; run it again to resume",
            R"(  amble crawl example.com --contact you@example.org
  amble crawl http://127.0.0.1:8080/ --profile own --assets
  amble crawl --seeds sites.txt --delay 5s --max-time 3h
  amble crawl --profile broad --seeds top-1m.csv.gz --contact you@example.org --max-disk 200GB
  amble crawl example.com --refresh
  amble crawl --seeds sites.txt --cluster postgresql://amble@db.example.org/crawl

--profile is `site` (one request at a time, 1 s apart), `own` (16 at once, no gap) or `broad`
(links anywhere, 180 s apart on average to each domain, for 3 hours and to depth 5).
D is a duration, like 250ms, 1.5s, 5m, 3h or 7d. SIZE is like 5MB or 512KiB.
)",
            crawl_options(),
            run_crawl};
}

}  // namespace amble::cli
