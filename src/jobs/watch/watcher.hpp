#pragma once

#include <atomic>

#include "jobs/watch/notify/message.hpp"
#include "jobs/watch/visit.hpp"

namespace amble::watch {

/// Makes the visits together with other processes.
class Partners {
public:
    virtual ~Partners() = default;
    /// Leaves the whole visit's rows in the workspace. It calls `deliver` if this process is the
    /// one to send the messages, which are then in the workspace's outbox.
    virtual VisitResult visit(const Settings& settings, const VisitPlan& plan, Observer& observer,
                              const std::function<void()>& deliver) = 0;
};

/// Runs `amble watch` in its workspace: a visit, and all that follows one.
class Watcher {
public:
    /// The arguments must outlive it. Methods throw `Failure`.
    Watcher(Workspace& workspace, const Settings& settings, const WatchSettings& watch_settings,
            const std::vector<Source>& sources, const std::atomic<bool>& interrupt,
            control::ControlChannel& channel);

    Workspace& workspace() { return workspace_; }
    /// They must outlive its last visit.
    void share_with(Partners& partners) { partners_ = &partners; }

    /// Visits the sites, writes the reports, calls `show` and delivers the outbox. If it is killed
    /// before `show` has ended, the next run goes on with the same visit.
    VisitResult visit(Observer& observer, const std::function<void(const VisitResult&)>& show);
    /// The visit's digest, with its first `most` changes.
    Digest digest_of(const VisitResult& result, std::size_t most);

    /// Such as "daily at 02:30 UTC", with the sites that differ.
    std::string schedules_in_words();
    /// By the schedule, or at once if a visit is unfinished.
    Time next_visit_at(Time now);
    /// Sleeps until then or an order to visit, and while it is paused. False if it is interrupted,
    /// or `--max-time` runs out.
    bool wait_for_next_visit();

private:
    Schedule schedule_of(const SiteRules& site);
    Timetable timetable();
    std::optional<Duration> time_left() const;

    void deliver(Observer& observer);
    VisitResult visit_with_partners(const Settings& settings, const VisitPlan& plan,
                                    Observer& observer);

    const Settings& settings_;
    const WatchSettings& watch_settings_;
    const std::vector<Source>& sources_;
    const std::atomic<bool>& interrupt_;
    control::ControlChannel& channel_;
    Clock clock_;
    Time started_at_;
    Workspace& workspace_;

    Partners* partners_ = nullptr;
    /// The next visit is out of turn, and for all sites.
    bool is_ordered_ = false;
};

/// Writes changes.html and the Atom feed afresh.
void write_reports(Workspace& workspace);

}  // namespace amble::watch
