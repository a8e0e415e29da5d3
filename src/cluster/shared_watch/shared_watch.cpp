#include "cluster/shared_watch/shared_watch.hpp"

#include <fmt/format.h>

#include <set>
#include <thread>

#include "cluster/schema/schema.hpp"
#include "cluster/schema/terms.hpp"
#include "cluster/shared_watch/watch_transfer.hpp"
#include "jobs/watch/job_type.hpp"

namespace amble::cluster {
namespace {

constexpr Duration waits_for_stragglers = 200ms;

/// Makes the job's sites due, from the rows of `add_starts`. A site that was dropped from the list
/// does not come back.
void list_sites(pg::Connection& connection) {
    connection.run_script(
        "DELETE FROM amble.starts; SELECT amble.merge_starts(false);"
        "INSERT INTO amble.sites (id, name) SELECT id, name FROM in_names "
        "ON CONFLICT (id) DO UPDATE SET is_due = true; SELECT amble.empty_batch()");
}

}  // namespace

std::string term_for_starts(const std::vector<Start>& starts) {
    std::set<std::string> urls;
    for (const Start& start : starts) {
        urls.insert(start.to_string() + "\n");
    }
    std::string list;
    for (const std::string& url : urls) {
        list += url;
    }
    return fmt::format("start=a list of {} with the checksum {:016x}\n", urls.size(), hash64(list));
}

Proposal propose_watch(const Membership& membership, const Settings& settings,
                       const watch::WatchSettings& watch_settings) {
    if (watch_settings.keep) {
        throw Failure(bad_input("--keep cannot prune a history that several workers hold",
                                "leave it out; docs/cluster.md says how to free space"));
    }
    return {.kind = std::string(watch::job_type().name),
            .terms = terms_in(settings.description) + term_for_starts(settings.starts),
            .replaces_settings = membership.replaces_settings};
}

SharedWatch::SharedWatch(Job job, Workspace& workspace, control::ControlChannel& channel,
                         const std::atomic<bool>& interrupt)
    : job_(std::move(job)), workspace_(workspace), channel_(channel), interrupt_(interrupt) {
    pg::Connection connection = open_session(job_.membership.address, job_.membership.lease);
    check_workspace(connection, workspace);
    if (load_job(connection)) {
        copy_history(connection, workspace);
        workspace.commit();
    }
}

/// Whether a visit that is over is the one that this process set out to make.
bool SharedWatch::is_meant(const SharedVisit& latest) {
    if (!job_.settings.is_daemon) {
        return latest.age && *latest.age < wall_time() - job_.asked_at;
    }
    const auto known = watch::latest_visit(workspace_.database());
    if (!known) {
        return latest.id != VisitId();
    }
    return latest.id > known->digest.visit || known->state == watch::VisitState::running;
}

SharedWatch::Choice SharedWatch::choose(pg::Connection& connection, bool is_alone) {
    const SharedVisit latest = latest_visit(connection);
    visit_ = latest.id;
    if (!latest.is_over()) {
        connection.query(
            "UPDATE amble.visits SET state = 0, run_started_at = clock_timestamp() "
            "WHERE id = $1 AND ($2 OR state != 0)",
            latest.id, is_alone);
        if (is_alone && (!job_.settings.is_daemon || latest.sites.empty())) {
            save_plan(connection, latest.id, plan_);
        } else if (!latest.sites.empty()) {
            plan_.sites = latest.sites;
        }
        if (is_alone) {
            list_sites(connection);
        }
        return Choice::take_part;
    }
    if (is_meant(latest)) {
        return Choice::only_report;
    }
    if (!is_alone) {
        return Choice::wait;
    }
    connection.query("SELECT amble.begin_visit()");
    list_sites(connection);
    visit_ = latest_visit(connection).id;
    save_plan(connection, visit_, plan_);
    return Choice::take_part;
}

std::unique_ptr<ClusterCoordinator> SharedWatch::join(Worker& worker) {
    const Worker::JoinHooks hooks{
        .admit =
            [&](pg::Connection& connection, bool is_alone) {
                choice_ = choose(connection, is_alone);
                return choice_ == Choice::take_part;
            },
        .stage = [&](Batch& batch) { add_starts(batch, worker.settings()); }};
    while (true) {
        choice_ = Choice::wait;
        auto coordinator = worker.join(hooks);
        if (choice_ != Choice::wait || worker.must_end()) {
            return coordinator;
        }
        std::this_thread::sleep_for(waits_for_stragglers);
    }
}

Ending SharedWatch::run_lease(ClusterCoordinator& coordinator, const Settings& settings,
                              Observer& observer) {
    Engine engine(settings, coordinator, observer, &channel_);
    const std::vector<watch::Source> visited = plan_.sources_among(job_.sources);
    watch::VisitContext context{
        engine, job_.settings, visit_, {job_.settings.max_pages, visited, visit_, true}};
    for (const watch::Source& source : job_.sources) {
        context.sources.insert(source.name);
    }
    WatchTransfer transfer(coordinator, context, visited);
    watch::VisitJob job(context);
    return coordinator.run(job, transfer, interrupt_).ending;
}

watch::VisitResult SharedWatch::visit(const Settings& settings, const watch::VisitPlan& plan,
                                      Observer& observer, const std::function<void()>& deliver) {
    plan_ = plan;
    Worker worker(job_.membership, job_.proposal, settings, workspace_, observer, interrupt_);
    // The database was there when this process began.
    worker.wait_for_database();
    worker.after_joining(job_.after_joining);
    job_.proposal.may_change_job = false;
    auto coordinator = join(worker);
    watch::VisitResult result{.ending = choice_ == Choice::only_report ? Ending::finished
                                                                       : worker.ending()};
    while (coordinator) {
        result.ending = run_lease(*coordinator, worker.settings(), observer);
        coordinator.reset();
        if (result.ending == Ending::cut_off) {
            coordinator = worker.rejoin([&](pg::Connection& connection, bool /*is_alone*/) {
                const SharedVisit latest = latest_visit(connection);
                result.ending =
                    latest.id == visit_ && !latest.is_over() ? Ending::cut_off : Ending::finished;
                return result.ending == Ending::cut_off;
            });
            result.ending = result.ending == Ending::finished ? Ending::finished : worker.ending();
        }
    }
    worker.flush_and_leave(result.ending == Ending::finished, [&](pg::Connection& connection) {
        conclude(connection, result, deliver);
    });
    return result;
}

void SharedWatch::conclude(pg::Connection& connection, watch::VisitResult& result,
                           const std::function<void()>& deliver) {
    if (result.ending == Ending::interrupted || visit_ == VisitId()) {
        return;
    }
    const bool is_complete = result.ending == Ending::finished;
    const bool has_closed =
        (is_complete || !has_live_workers(connection)) &&
        close_visit(connection, workspace_, job_.settings, plan_, visit_, is_complete);
    copy_history(connection, workspace_);
    workspace_.commit();
    for (watch::VisitRow& visit :
         watch::load_visits(workspace_.database(), VisitHistory::most_visits)) {
        if (visit.digest.visit == visit_) {
            result.visit = std::move(visit);
        }
    }
    result.visit.digest.problems = watch::load_problems(workspace_.database(), visit_);
    result.has_failed =
        connection.value<bool>("SELECT has_failed FROM amble.visits WHERE id = $1", visit_);
    if (has_closed) {
        deliver_messages(connection, workspace_, deliver);
        workspace_.commit();
    }
}

}  // namespace amble::cluster
