#pragma once

#include <atomic>
#include <functional>

#include "cluster/worker/cluster_coordinator.hpp"
#include "engine/loop/observer.hpp"
#include "engine/settings/settings.hpp"

namespace amble::cluster {

/// Before anything is made on disk: throws `Failure` if the database cannot be reached, or holds a
/// job that is not the one proposed.
void check_cluster(const pg::Address& address, const Proposal& proposal);

/// Throws `Failure` for a workspace that has the results of another job, or of another cluster's.
void check_workspace(pg::Connection& connection, Workspace& workspace);
/// Throws `Failure` for a worker's workspace, which holds only a part of its job.
void refuse_worker_workspace(Workspace& workspace);

/// With the names of their sites.
void add_starts(Batch& batch, const Settings& settings);

/// A process's part in a cluster, which outlasts its leases. The arguments must outlive it.
class Worker {
public:
    /// Called in the transaction that admits the worker, with whether no other is running. False
    /// undoes that, and joining gives nothing.
    using Admit = std::function<bool(pg::Connection&, bool)>;
    /// What a job adds to joining.
    struct JoinHooks {
        Admit admit;
        /// Fills a batch's tables for `admit`. A COPY has no timeout, so it comes before any lock.
        std::function<void(Batch&)> stage;
        /// Fills its first batch, which is in before the worker looks for work.
        std::function<void(Batch&)> fill;
    };

    Worker(const Membership& membership, Proposal proposal, Settings settings, Workspace& workspace,
           Observer& observer, const std::atomic<bool>& interrupt);

    /// Has `call` called after each join, before the engine is made. It may throw
    /// `pg::Unavailable`.
    void after_joining(std::function<void()> call) { after_joining_ = std::move(call); }

    /// For the engine of the latest lease: with the time that is left, and the hosts that any
    /// worker was told to start at.
    const Settings& settings() const { return settings_; }

    /// Gets a lease, and begins an epoch if no other worker runs. Throws `Failure` if the database
    /// is unavailable.
    std::unique_ptr<ClusterCoordinator> join(const JoinHooks& hooks);
    /// After a lease has run out. It waits for the database, and gives nothing if it must end
    /// first.
    std::unique_ptr<ClusterCoordinator> rejoin(Admit admit = {});
    /// Makes `join` wait too.
    void wait_for_database() { waits_for_database_ = true; }
    bool must_end() const { return interrupt_ || clock_.now() >= deadline_; }
    /// Why `join` gave nothing.
    Ending ending() const { return interrupt_ ? Ending::interrupted : Ending::out_of_time; }

    /// Sends what the workspace has kept, frees what the worker held, and calls `then`. False if
    /// the database stays unavailable, which loses nothing: the next `join` does the same.
    bool flush_and_leave(bool keeps_trying, const std::function<void(pg::Connection&)>& then = {});

private:
    pg::Connection connect();
    bool persist(const std::function<void()>& attempt);
    void send_unsent(pg::Connection& connection);
    std::unique_ptr<ClusterCoordinator> admit(const JoinHooks& hooks);
    std::optional<Admission> enter(pg::Connection& connection, const JoinHooks& hooks);
    void take_named_hosts(pg::Connection& connection);

    const Membership& membership_;
    Proposal proposal_;
    Settings settings_;
    Workspace& workspace_;
    Observer& observer_;
    const std::atomic<bool>& interrupt_;
    Clock clock_;
    Time deadline_;
    std::function<void()> after_joining_ = [] {};
    bool waits_for_database_ = false;
    bool has_joined_ = false;
    /// Leases of this process that the database may take to be running.
    std::vector<WorkerId> to_leave_;
};

}  // namespace amble::cluster
