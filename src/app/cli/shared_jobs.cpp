#include "app/cli/shared_jobs.hpp"

#include "cluster/shared_crawl/shared_crawl.hpp"
#include "cluster/shared_watch/shared_watch.hpp"
#include "jobs/crawl/program/job_type.hpp"
#include "jobs/display.hpp"
#include "jobs/watch/job_type.hpp"

namespace amble::cli {
namespace {

Exit crawl_as_worker(CommandHost& host) {
    const cluster::Membership& membership = host.membership().value();
    const crawl::PreparedCrawl job = crawl::prepare(host);
    const Settings& settings = job.setup.settings;
    const cluster::Proposal proposal = cluster::propose_crawl(membership, settings, job.settings);
    cluster::check_cluster(membership.address, proposal);

    Workspace& workspace = host.open_workspace();
    Display display(job.setup.quiet);
    cluster::Worker worker(membership, proposal, settings, workspace, display, host.interrupt());
    worker.after_joining([&] { host.control().follow_cluster(membership, workspace); });
    crawl::Summary summary =
        cluster::share_crawl(worker, job.settings, display, &host.channel(), host.interrupt());
    summary.cluster = membership.address.name();
    display.clear();
    return crawl::conclude(summary, job.setup);
}

Exit watch_as_worker(CommandHost& host) {
    const Time asked_at = wall_time();
    const cluster::Membership& membership = host.membership().value();
    const watch::PreparedWatch job = watch::prepare(host);
    const Settings& settings = job.setup.settings;
    const cluster::Proposal proposal = cluster::propose_watch(membership, settings, job.settings);
    cluster::check_cluster(membership.address, proposal);

    Workspace& workspace = host.open_workspace();
    watch::Watcher watcher(workspace, settings, job.settings, job.sources, host.interrupt(),
                           host.channel());
    const auto follow = [&] { host.control().follow_cluster(membership, workspace); };
    cluster::SharedWatch partners(
        {membership, proposal, job.settings, job.sources, asked_at, follow}, workspace,
        host.channel(), host.interrupt());
    watcher.share_with(partners);
    host.control().stand_by(membership, workspace);
    return watch::visit_as_told(watcher, job, host.interrupt());
}

}  // namespace

RunAsWorker worker_for(const JobType& type) {
    if (&type == &crawl::job_type()) {
        return crawl_as_worker;
    }
    return &type == &watch::job_type() ? watch_as_worker : nullptr;
}

}  // namespace amble::cli
