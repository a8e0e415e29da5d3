#include "cluster/control/status.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "cluster/schema/job.hpp"

namespace amble::cluster {
namespace {

using control::State;
using control::Status;

constexpr int rest_per_count = 20;
/// A count of the sites that is quicker than this is made each time.
constexpr Duration costly_count = 50ms;
constexpr std::size_t most_recent_hosts = 10;
constexpr std::uint64_t most_inbox_counted = 100'000;

/// A long inbox is not counted: PostgreSQL's own running estimate will do.
std::uint64_t size_of_inbox(pg::Connection& connection) {
    const auto size = connection.value<std::uint64_t>(
        "SELECT count(*) FROM (SELECT FROM amble.inbox LIMIT $1) some_of_it", most_inbox_counted);
    if (size < most_inbox_counted) {
        return size;
    }
    return std::max(size, connection.value<std::uint64_t>(
                              "SELECT sum(pg_stat_get_live_tuples(inhrelid))::bigint "
                              "FROM pg_inherits WHERE inhparent = 'amble.inbox'::regclass"));
}

SiteCounts count_sites(pg::Connection& connection) {
    SiteCounts counts;
    pg::Rows row = connection.query(
        "SELECT holder, count(*), count(*) FILTER (WHERE is_due), "
        "count(reason), sum(queued)::bigint FROM amble.sites GROUP BY holder");
    while (row.next()) {
        SiteCounts::Count& count = counts.by_owner[row.get<WorkerId>(0)];
        row.read_from(1, count.sites, count.due, count.left, count.queued);
        counts.all.sites += count.sites;
        counts.all.due += count.due;
        counts.all.left += count.left;
        counts.all.queued += count.queued;
    }
    counts.all.queued += size_of_inbox(connection);
    return counts;
}

Status status_in_report(std::string_view report) {
    return control::status_from_json(report).value_or(Status());
}

/// A row of `amble.crew`, as far as it tells what has become of the worker.
struct Liveness {
    bool is_live = false;
    bool is_heard = false;
    bool is_lost = false;
};

void settle_state(WorkerStatus& worker, const Liveness& liveness, Duration unheard_for) {
    Status& status = worker.status;
    if (liveness.is_lost) {
        worker.contact = Contact::lost;
        status.set_inactive(State::stopped, "its lease ran out");
    } else if (liveness.is_live && !liveness.is_heard && unheard_for >= 4s) {
        worker.contact = Contact::silent;
        status.set_inactive(State::running, fmt::format("it last reported {} ago",
                                                        format_duration(unheard_for / 1s * 1s)));
    } else if (liveness.is_live && !liveness.is_heard) {
        status.set_inactive(State::running, "it is starting");
    } else if (!liveness.is_heard && !status.has_ended()) {
        status.set_inactive(State::stopped, status.pid ? "it was killed, or is cut off" : "");
    }
}

std::vector<WorkerStatus> read_workers(pg::Connection& connection, const JobRow& job,
                                       const SiteCounts& counts) {
    std::vector<WorkerStatus> workers;
    pg::Rows row = connection.query(
        "SELECT status, worker, now() - seen_at, pid, pages_in_all, workspace, machine, version, "
        "CASE WHEN is_live THEN expires_at - now() END, folder, seen_at, is_live, is_heard, "
        "is_lost "
        "FROM amble.crew ORDER BY NOT is_present, machine, folder");
    while (row.next()) {
        WorkerStatus& worker = workers.emplace_back();
        Status& status = worker.status = status_in_report(row.get<std::string_view>(0));
        std::string folder;
        Liveness liveness;
        row.read_from(5, worker.id, worker.machine, worker.version, worker.lease_left, folder,
                      status.updated_at, liveness.is_live, liveness.is_heard, liveness.is_lost);
        status.pid = liveness.is_live ? row.get<int>(3) : status.pid;
        // A watch counts the pages of its latest visit, and only the worker knows its own.
        if (job.type().keeps_frontier) {
            status.pages = row.get<std::uint64_t>(4);
        } else if (status.updated_at < job.epoch_began) {
            status.pages = 0;
        }
        status.workspace = folder;
        const auto held = counts.by_owner.find(row.get<WorkerId>(1));
        const bool holds_any = liveness.is_live && held != counts.by_owner.end();
        const SiteCounts::Count count = holds_any ? held->second : SiteCounts::Count();
        status.sites = count.sites;
        status.queued = count.queued;
        worker.sites_due = count.due;
        settle_state(worker, liveness, row.get<Duration>(2));
    }
    return workers;
}

/// Of every process of this epoch, also one that another has followed in its workspace.
void add_up_requests(pg::Connection& connection, Status& job) {
    pg::Rows row = connection.query(
        "SELECT status FROM amble.worker_reports WHERE reported_at >= $1", job.started_at);
    Bytes successes_size;
    while (row.next()) {
        const Status part = status_in_report(row.get<std::string_view>(0));
        job.failed += part.failed;
        job.requests += part.requests;
        job.received += part.received;
        std::ranges::transform(job.responses, part.responses, job.responses.begin(), std::plus());
        successes_size += part.average_size * part.responses.at(1);
        job.recent_hosts.insert(job.recent_hosts.end(), part.recent_hosts.begin(),
                                part.recent_hosts.end());
    }
    job.average_size = {successes_size.count / std::max<std::uint64_t>(job.responses.at(1), 1)};
    std::ranges::sort(job.recent_hosts, std::greater(), &control::RecentHost::at);
    StringSet seen;
    std::erase_if(job.recent_hosts, [&](const control::RecentHost& host) {
        return seen.size() == most_recent_hosts || !seen.insert(host.host).second;
    });
}

void add_up_workers(const std::vector<WorkerStatus>& workers, Status& job) {
    // Workers on one machine most likely share a disk.
    std::map<std::string_view, Bytes> free_by_machine;
    for (const WorkerStatus& worker : workers) {
        const Status& part = worker.status;
        job.pages += part.pages;
        job.open += part.open;
        job.pages_per_second += part.pages_per_second;
        job.requests_per_second += part.requests_per_second;
        job.bytes_per_second += part.bytes_per_second;
        job.disk_used += part.disk_used;
        free_by_machine.try_emplace(worker.machine, part.disk_free);
    }
    for (const auto& [machine, free] : free_by_machine) {
        job.disk_free += free;
    }
}

void estimate(Status& job, std::optional<std::uint64_t> max_pages) {
    // As for a job on one machine: what is yet to do, but at the limit what a higher one would go
    // on with.
    if (max_pages && *max_pages > job.pages) {
        job.queued = std::min(job.queued, *max_pages - job.pages);
    }
    if (job.pages > 0) {
        job.disk_needed = Bytes{job.disk_used.count / job.pages} * job.queued;
    }
    if (job.pages_per_second > 0 && job.queued > 0) {
        const std::chrono::duration<double> left(
            std::min(static_cast<double>(job.queued) / job.pages_per_second, 1e9));
        job.time_left = std::chrono::ceil<std::chrono::seconds>(left);
    }
}

void read_orders(pg::Connection& connection, Status& job) {
    for (pg::Rows row = connection.query("SELECT host FROM amble.skips_in_force"); row.next();) {
        job.skipped.insert(row.get<std::string>(0));
    }
    for (pg::Rows row = connection.query("SELECT host, gap FROM amble.slowdowns"); row.next();) {
        job.slowed[row.get<std::string>(0)] = row.get<Duration>(1);
    }
}

/// While some worker runs. One without work does not count towards the state.
void judge_running(ClusterStatus& cluster) {
    if (cluster.is_paused) {
        cluster.job.set_inactive(State::paused, "the operator asked for it");
        return;
    }
    const Status* waits = nullptr;
    bool is_any_paused = false;
    for (const WorkerStatus& worker : cluster.workers) {
        const Status& part = worker.status;
        if (part.state == State::running && worker.sites_due > 0) {
            return;
        }
        is_any_paused = is_any_paused || part.state == State::paused;
        if (part.state == State::waiting && (!waits || part.waiting_until < waits->waiting_until)) {
            waits = &part;
        }
    }
    if (waits) {
        cluster.job.set_inactive(State::waiting, waits->reason);
        cluster.job.waiting_until = waits->waiting_until;
    } else if (is_any_paused) {
        cluster.job.set_inactive(State::paused, "each worker that has work is paused by itself");
    }
}

/// While none does.
void judge_ended(pg::Connection& connection, ClusterStatus& cluster,
                 const SiteCounts::Count& sites) {
    Status& job = cluster.job;
    const bool is_done =
        sites.sites > 0 && connection.value<bool>("SELECT is_done FROM amble.standing(0)");
    if (is_done && sites.left < sites.sites) {
        job.set_inactive(State::done, "");
    } else if (is_done) {
        job.set_inactive(State::stopped, "it left every site; `amble export sites` says why");
    } else {
        job.set_inactive(State::stopped, "no worker is running");
    }
    job.skipped.clear();
    job.updated_at = job.started_at;
    for (const WorkerStatus& worker : cluster.workers) {
        job.updated_at = std::max(job.updated_at, worker.status.updated_at);
    }
}

}  // namespace

std::string_view WorkerStatus::state_name() const {
    if (contact == Contact::in_touch) {
        return name_of(status.state);
    }
    return contact == Contact::silent ? "silent" : "lost";
}

std::string WorkerStatus::name() const {
    return printable(fmt::format("{}:{}", machine, status.workspace.string()));
}

ClusterStatus StatusReader::read(pg::Connection& connection) {
    connection.run_script(
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off; "
        "SET LOCAL idle_in_transaction_session_timeout = '30s'");
    const JobRow row = load_job(connection).value_or(JobRow());
    ClusterStatus cluster{.name = connection.name(),
                          .job = {.job = row.kind, .started_at = row.epoch_began}};
    pg::Rows facts = connection.query(
        "SELECT now(), is_paused, EXISTS (SELECT FROM amble.crew WHERE is_present), "
        "(SELECT concat_ws(' ', count(*), count(ended_at), sum(last_batch), sum(sites_claimed)) "
        "FROM amble.workers) FROM amble.steering");
    bool is_running = false;
    std::string stamp;
    facts.next();
    facts.read(cluster.job.updated_at, cluster.is_paused, is_running, stamp);

    if (const Time start = clock_.now();
        recount_at_ == Time() ||
        (stamp != counts_stamp_ && (start >= recount_at_ || !is_running))) {
        counts_ = count_sites(connection);
        counts_stamp_ = stamp;
        const Duration cost = clock_.now() - start;
        recount_at_ = cost < costly_count ? Time() : start + (cost * rest_per_count);
    }
    cluster.job.sites = counts_.all.sites;
    cluster.job.queued = counts_.all.queued;
    cluster.workers = read_workers(connection, row, counts_);
    add_up_workers(cluster.workers, cluster.job);
    add_up_requests(connection, cluster.job);
    read_orders(connection, cluster.job);
    estimate(cluster.job, row.max_pages);
    is_running ? judge_running(cluster) : judge_ended(connection, cluster, counts_.all);
    connection.run_script("COMMIT");
    return cluster;
}

}  // namespace amble::cluster
