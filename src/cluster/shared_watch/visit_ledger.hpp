#pragma once

#include "cluster/pg/connection.hpp"
#include "jobs/watch/timetable.hpp"
#include "jobs/watch/visit.hpp"

// A cluster's visits. Each worker keeps a copy of their history, so all show the same digest.
namespace amble::cluster {

/// The first visit whose copy in the workspace may not be whole.
constexpr std::string_view copied_from_fact = "history_copied_from";

struct SharedVisit {
    VisitId id;
    watch::VisitState state = watch::VisitState::done;
    /// Since it ended, if it has.
    std::optional<Duration> age;
    bool has_failed = false;
    /// Empty if an older version began it.
    std::vector<std::string> sites;

    bool is_over() const {
        return state == watch::VisitState::done || state == watch::VisitState::at_page_limit;
    }
};

/// Has the id 0 before the first.
SharedVisit latest_visit(pg::Connection& connection);
void save_plan(pg::Connection& connection, VisitId visit, const watch::VisitPlan& plan);

/// Brings the workspace's visits, changes and problems up to date. It does not commit.
void copy_history(pg::Connection& connection, Workspace& workspace);

/// Makes the visit's digest from its sources' reports, and puts its messages in the cluster's
/// outbox. Of all the workers that try, it gives true to one. Without `is_complete`, the visit
/// stays open.
bool close_visit(pg::Connection& connection, Workspace& workspace,
                 const watch::WatchSettings& settings, const watch::VisitPlan& plan, VisitId id,
                 bool is_complete);

/// Copies the cluster's outbox to the workspace for `deliver`, and then deletes what was sent.
void deliver_messages(pg::Connection& connection, Workspace& workspace,
                      const std::function<void()>& deliver);

/// Copies the workspace's outbox to the cluster's.
void post_messages(pg::Connection& connection, sql::Database& database);

}  // namespace amble::cluster
