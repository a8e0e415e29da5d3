#include "cluster/worker/worker.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <thread>

#include "base/version.hpp"
#include "cluster/schema/schema.hpp"

namespace amble::cluster {
namespace {

constexpr Duration tries_every = 200ms;
constexpr int tries_at_the_start = 3;
/// How long a worker that is told to end still waits for a silent database.
constexpr Duration patience_at_the_end = 5s;

}  // namespace

void check_cluster(const pg::Address& address, const Proposal& proposal) {
    pg::Connection connection(address);
    if (checked_version(connection) == migrations().size()) {
        check_proposal(connection, proposal);
    }
}

void check_workspace(pg::Connection& connection, Workspace& workspace) {
    const std::string folder = workspace.folder().string();
    const std::optional<JobId> own = job_of(workspace);
    if (!own && workspace.database().value<bool>("SELECT EXISTS (SELECT 1 FROM requests)")) {
        throw Failure(bad_input(
            fmt::format("{} holds a job of its own", folder),
            "move it into the cluster with `amble migrate --to`, or choose another --dir"));
    }
    if (const auto job = load_job(connection); own && (!job || job->id != *own)) {
        throw Failure(bad_input(fmt::format("{} belongs to another cluster's job", folder),
                                "choose another folder with --dir"));
    }
}

void add_starts(Batch& batch, const Settings& settings) {
    StringSet names;
    for (const Start& start : settings.starts) {
        const std::string site =
            site_name(settings.sites.general.named_policy.unit, start.url.host());
        if (names.insert(site).second) {
            batch.add_name(site);
        }
        batch.add_start(start, site);
    }
}

void refuse_worker_workspace(Workspace& workspace) {
    if (job_of(workspace)) {
        throw Failure(bad_input(fmt::format("{} is a worker's, and holds only a part of its job",
                                            workspace.folder().string()),
                                "name its database with --cluster, or choose another --dir"));
    }
}

Worker::Worker(const Membership& membership, Proposal proposal, Settings settings,
               Workspace& workspace, Observer& observer, const std::atomic<bool>& interrupt)
    : membership_(membership),
      proposal_(std::move(proposal)),
      settings_(std::move(settings)),
      workspace_(workspace),
      observer_(observer),
      interrupt_(interrupt),
      deadline_(settings_.max_time ? clock_.now() + *settings_.max_time : Time::max()) {}

pg::Connection Worker::connect() {
    auto gives_up = [this, end = Time::max()]() mutable {
        end = must_end() ? std::min(end, clock_.now() + patience_at_the_end) : end;
        return clock_.now() >= end;
    };
    return open_session(membership_.address, membership_.lease,
                        {.to_connect = std::clamp<Duration>(membership_.lease / 2, 2s, 10s),
                         .for_silence = std::max<Duration>(2 * membership_.lease, 10min),
                         .for_network = membership_.lease,
                         .gives_up = gives_up});
}

/// False if it is interrupted, or out of time, before `attempt` gets through.
bool Worker::persist(const std::function<void()>& attempt) {
    for (bool has_warned = false;; std::this_thread::sleep_for(tries_every)) {
        try {
            attempt();
            return true;
        } catch (const pg::Unavailable& unavailable) {
            if (must_end()) {
                return false;
            }
            if (!std::exchange(has_warned, true)) {
                observer_.warn(unavailable.error().cause + "; nothing is sent until it is back");
            }
        }
    }
}

std::unique_ptr<ClusterCoordinator> Worker::join(const JoinHooks& hooks) {
    // The database was there a moment ago, so one broken connection is no reason to end.
    for (int tries = 1; !has_joined_ && !waits_for_database_; ++tries) {
        try {
            return admit(hooks);
        } catch (const pg::Unavailable&) {
            if (tries == tries_at_the_start || must_end()) {
                throw;
            }
            std::this_thread::sleep_for(tries_every);
        }
    }
    std::unique_ptr<ClusterCoordinator> coordinator;
    persist([&] { coordinator = admit(hooks); });
    return coordinator;
}

std::unique_ptr<ClusterCoordinator> Worker::rejoin(Admit admit) {
    observer_.warn("this worker's lease has run out; it joins again");
    return join({.admit = std::move(admit)});
}

std::unique_ptr<ClusterCoordinator> Worker::admit(const JoinHooks& hooks) {
    pg::Connection connection = connect();
    check_workspace(connection, workspace_);
    send_unsent(connection);
    std::optional<Admission> admission = enter(connection, hooks);
    if (!admission) {
        return nullptr;
    }
    workspace_.commit();
    if (hooks.fill) {
        Batch first{admission->me, ++admission->batches_sent};
        hooks.fill(first);
        send_batch(connection, first);
    }
    take_named_hosts(connection);
    after_joining_();
    if (settings_.max_time) {
        settings_.max_time = std::max<Duration>(deadline_ - clock_.now(), 0s);
    }
    has_joined_ = true;
    proposal_.may_change_job = false;
    return std::make_unique<ClusterCoordinator>(std::move(*admission), workspace_);
}

std::optional<Admission> Worker::enter(pg::Connection& connection, const JoinHooks& hooks) {
    if (hooks.stage) {
        Batch staged;
        hooks.stage(staged);
        connection.run_script("BEGIN");
        stage_batch(connection, staged, "true");
    }
    Admission admission{.membership = membership_,
                        .job = agree_on_job(connection, proposal_),
                        .me = {random_id()},
                        .is_returning = has_joined_};
    connection.query("SELECT amble.notice_failover($1)", membership_.lease);
    const bool is_alone = !has_live_workers(connection);
    if (is_alone && !has_joined_) {
        connection.query("SELECT amble.begin_shift($1, $2)", proposal_.refreshes,
                         proposal_.retries_failed);
        admission.job = load_job(connection).value();
    }
    if (hooks.admit && !hooks.admit(connection, is_alone)) {
        connection.run_script("ROLLBACK");
        return std::nullopt;
    }
    enrol(connection, workspace_, admission.job.id);
    to_leave_.push_back(admission.me);
    const Time asked_at = clock_.now();
    const auto database_time = connection.value<Time>(
        "INSERT INTO amble.workers (id, workspace, pid, version, settings, lease, expires_at) "
        "VALUES ($1, $2, $3, $4, $5, $6, clock_timestamp() + $6) RETURNING clock_timestamp()",
        admission.me, id_of(workspace_), getpid(), version(), settings_.description,
        membership_.lease);
    const ClockSkew skew = ClockSkew::from(asked_at, database_time, clock_.now());
    connection.run_script("COMMIT");
    admission.lease = std::make_unique<Lease>(membership_, admission.me, clock_, asked_at, skew);
    return admission;
}

void Worker::take_named_hosts(pg::Connection& connection) {
    for (pg::Rows rows = connection.query("SELECT url FROM amble.starts WHERE named");
         rows.next();) {
        if (const auto start = Start::parse(rows.get<std::string_view>(0))) {
            settings_.guard.named_hosts.emplace(start->url.host());
        }
    }
}

void Worker::send_unsent(pg::Connection& connection) {
    sql::Database& database = workspace_.database();
    while (const auto batch = first_unsent(database)) {
        send_batch(connection, *batch);
        forget_unsent(database, *batch);
        if (!has_unsent(database, batch->worker)) {
            to_leave_.push_back(batch->worker);
        }
    }
    workspace_.commit();
    for (; !to_leave_.empty(); to_leave_.pop_back()) {
        connection.query("SELECT amble.leave($1)", to_leave_.back());
    }
}

bool Worker::flush_and_leave(bool keeps_trying, const std::function<void(pg::Connection&)>& then) {
    if (!keeps_trying) {
        deadline_ = std::min(deadline_, clock_.now());
    }
    const bool is_in = persist([&] {
        pg::Connection connection = connect();
        send_unsent(connection);
        if (then) {
            then(connection);
        }
    });
    if (!is_in && first_unsent(workspace_.database())) {
        observer_.warn(fmt::format(
            "the database is away; {} keeps its last results, and hands them in at its next start",
            workspace_.folder().string()));
    }
    return is_in;
}

}  // namespace amble::cluster
