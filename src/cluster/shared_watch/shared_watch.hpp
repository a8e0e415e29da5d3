#pragma once

#include "cluster/shared_watch/visit_ledger.hpp"
#include "cluster/worker/worker.hpp"
#include "jobs/watch/watcher.hpp"

namespace amble::cluster {

/// Every worker needs the whole list, since any site may fall to it.
std::string term_for_starts(const std::vector<Start>& starts);

/// Throws `Failure` for what a cluster's watch cannot do.
Proposal propose_watch(const Membership& membership, const Settings& settings,
                       const watch::WatchSettings& watch_settings);

/// Visits that a cluster's workers make together. The first to start begins one, any that start
/// meanwhile join it, and the first to see it done makes its digest and sends the messages.
class SharedWatch final : public watch::Partners {
public:
    struct Job {
        const Membership& membership;
        Proposal proposal;
        const watch::WatchSettings& settings;
        const std::vector<watch::Source>& sources;
        /// When the user gave the command.
        Time asked_at;
        /// For `Worker::after_joining`.
        std::function<void()> after_joining = [] {};
    };

    /// The arguments must outlive it. It brings the workspace's history up to date.
    SharedWatch(Job job, Workspace& workspace, control::ControlChannel& channel,
                const std::atomic<bool>& interrupt);

    watch::VisitResult visit(const Settings& settings, const watch::VisitPlan& plan,
                             Observer& observer, const std::function<void()>& deliver) override;

private:
    enum class Choice { take_part, only_report, wait };

    Choice choose(pg::Connection& connection, bool is_alone);
    bool is_meant(const SharedVisit& latest);
    std::unique_ptr<ClusterCoordinator> join(Worker& worker);
    Ending run_lease(ClusterCoordinator& coordinator, const Settings& settings, Observer& observer);
    void conclude(pg::Connection& connection, watch::VisitResult& result,
                  const std::function<void()>& deliver);

    Job job_;
    Workspace& workspace_;
    control::ControlChannel& channel_;
    const std::atomic<bool>& interrupt_;
    /// The one that this process is taking part in.
    VisitId visit_;
    /// This process's own, until it has joined a visit, and then that visit's.
    watch::VisitPlan plan_;
    Choice choice_ = Choice::wait;
};

}  // namespace amble::cluster
