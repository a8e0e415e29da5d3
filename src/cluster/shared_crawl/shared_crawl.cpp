#include "cluster/shared_crawl/shared_crawl.hpp"

#include <fmt/format.h>

#include "cluster/schema/terms.hpp"
#include "cluster/shared_crawl/crawl_transfer.hpp"
#include "jobs/crawl/program/job_type.hpp"

namespace amble::cluster {
namespace {

constexpr int most_left_sites_named = 1000;

crawl::Summary run_lease(ClusterCoordinator& coordinator, const Settings& settings,
                         const crawl::CrawlSettings& crawl_settings, Observer& observer,
                         control::ControlChannel* channel, const std::atomic<bool>& interrupt) {
    Engine engine(settings, coordinator, observer, channel);
    crawl::Crawl crawl(engine, crawl_settings);
    CrawlTransfer transfer(coordinator, engine, crawl_settings, crawl);
    return crawl.finish_after([&] { return coordinator.run(crawl, transfer, interrupt); });
}

void add_earlier(crawl::Summary& summary, const crawl::Summary& earlier) {
    summary.run.requests += earlier.run.requests;
    summary.run.received += earlier.run.received;
    summary.tally.add(earlier.tally);
    summary.traps.insert(summary.traps.end(), earlier.traps.begin(), earlier.traps.end());
    summary.mirrors.insert(summary.mirrors.end(), earlier.mirrors.begin(), earlier.mirrors.end());
}

/// As for one process: no site has given a page without being left.
std::string failure_of(pg::Connection& connection, const crawl::Summary& summary) {
    if (connection.value<bool>(
            "SELECT EXISTS (SELECT FROM amble.pages p JOIN amble.sites s ON s.id = p.site "
            "WHERE status < 300 AND NOT bot_check AND NOT is_left AND (NOT is_asset OR "
            "is_linked))")) {
        return {};
    }
    if (!summary.left.empty()) {
        const auto& [name, reason] = summary.left.front();
        return reason.starts_with(name) ? reason : fmt::format("{} was left: {}", name, reason);
    }
    if (summary.limit == crawl::Limit::pages ||
        connection.value<bool>("SELECT EXISTS (SELECT FROM amble.pages WHERE NOT may_succeed)")) {
        return {};
    }
    return summary.failure.empty() ? "no start URL could be read; `amble why` says why"
                                   : summary.failure;
}

void take_totals(pg::Connection& connection, const JobRow& job, crawl::Summary& summary) {
    pg::Rows totals = connection.query(
        "SELECT (SELECT sum(pages) FROM amble.workers)::bigint, "
        "sum(queued)::bigint + (SELECT count(DISTINCT key) FROM amble.inbox), count(*) "
        "FROM amble.sites");
    totals.next();
    totals.read(summary.pages, summary.queued, summary.sites);
    summary.left.clear();
    pg::Rows left = connection.query(
        "SELECT name, reason FROM amble.sites WHERE reason IS NOT NULL ORDER BY name LIMIT $1",
        most_left_sites_named);
    while (left.next()) {
        summary.left.push_back({left.get<std::string>(0), left.get<std::string>(1)});
    }
    summary.take_findings(connection, job.refresh_began.has_value());
    const bool is_full = job.max_pages && summary.pages >= *job.max_pages;
    if (is_full && summary.queued > 0) {
        summary.limit = crawl::Limit::pages;
    }
    if (summary.run.ending == Ending::finished) {
        summary.failure = summary.lacks_browser ? summary.failure : failure_of(connection, summary);
        connection.query("UPDATE amble.job SET refresh_began = NULL WHERE refresh_began = $1",
                         job.refresh_began);
    }
}

}  // namespace

Proposal propose_crawl(const Membership& membership, const Settings& settings,
                       const crawl::CrawlSettings& crawl) {
    return {.kind = std::string(crawl::job_type().name),
            .terms = terms_in(settings.description),
            .max_pages = settings.max_pages,
            .replaces_settings = membership.replaces_settings,
            .refreshes = crawl.refresh,
            .retries_failed = crawl.retry_failed};
}

crawl::Summary share_crawl(Worker& worker, crawl::CrawlSettings settings, Observer& observer,
                           control::ControlChannel* channel, const std::atomic<bool>& interrupt) {
    const Clock clock;
    const Time started_at = clock.now();
    auto coordinator =
        worker.join({.fill = [&](Batch& batch) { add_starts(batch, worker.settings()); }});
    JobRow job = coordinator->job();
    if ((settings.refresh && !job.refresh_began) ||
        (settings.retry_failed && !job.retries_failed)) {
        observer.warn(
            "--refresh and --retry-failed count only for the worker that starts first; this one "
            "joins the crawl as it is");
    }
    // The round is the cluster's, and the coordinator has told the workspace of it.
    settings.refresh = false;
    crawl::Summary summary;
    while (coordinator) {
        job = coordinator->job();
        settings.retry_failed = job.retries_failed;
        const crawl::Summary earlier = std::exchange(
            summary,
            run_lease(*coordinator, worker.settings(), settings, observer, channel, interrupt));
        add_earlier(summary, earlier);
        coordinator.reset();
        if (summary.run.ending == Ending::cut_off) {
            coordinator = worker.rejoin();
            summary.run.ending = worker.ending();
        }
    }
    const bool is_finished = summary.run.ending == Ending::finished;
    if (!worker.flush_and_leave(is_finished, [&](pg::Connection& connection) {
            take_totals(connection, job, summary);
        })) {
        summary.failure.clear();
    }
    summary.run.elapsed = clock.now() - started_at;
    return summary;
}

}  // namespace amble::cluster
