#pragma once

#include <atomic>
#include <vector>

#include "engine/control/control_channel.hpp"
#include "engine/loop/observer.hpp"
#include "engine/loop/run_totals.hpp"
#include "jobs/watch/source.hpp"
#include "jobs/watch/timetable.hpp"
#include "jobs/watch/visit_rows.hpp"
#include "jobs/watch/watch_settings.hpp"

namespace amble::watch {

struct VisitResult {
    /// With its problems, and without its changes, which `load_changes` adds.
    VisitRow visit;
    Ending ending = Ending::finished;
    /// No site could be watched at all.
    bool has_failed = false;
};

/// Runs a new visit, or the rest of one that was cut short. Unless it is interrupted, it ends
/// with its messages in the outbox. All of it is committed.
VisitResult run_visit(Workspace& workspace, const Settings& common, Observer& observer,
                      control::ControlChannel& channel, const WatchSettings& settings,
                      const std::vector<Source>& sources, const VisitPlan& plan,
                      const std::atomic<bool>& interrupt);

}  // namespace amble::watch
