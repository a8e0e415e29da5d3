#include "cluster/migrate/move.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "cluster/control/exclusions.hpp"
#include "cluster/migrate/migrator.hpp"
#include "cluster/schema/schema.hpp"
#include "cluster/schema/terms.hpp"
#include "cluster/shared_watch/shared_watch.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/settings/parsers.hpp"
#include "engine/store/policy_snapshots.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/restrictions.hpp"
#include "engine/store/start_rows.hpp"
#include "jobs/crawl/program/job_type.hpp"
#include "jobs/watch/job_type.hpp"

namespace amble::migration {
namespace {

/// How long the database waits for a move that has gone silent, before it undoes it.
constexpr Duration longest_silence = 10min;

[[noreturn]] void refuse_other_job(const pg::Connection& connection) {
    throw Failure(bad_input(fmt::format("{} holds another job", connection.name()),
                            "give each job a database of its own"));
}

cluster::Proposal proposal_of(Workspace& workspace) {
    const std::string settings = latest_settings(workspace.database());
    cluster::Proposal proposal{.kind = workspace.job(), .terms = cluster::terms_in(settings)};
    for (const std::string_view line : split(settings, "\n")) {
        const auto [flag, text] = split_once(line, '=');
        if (const auto count = parse_count(text); count && flag == "max-pages") {
            proposal.max_pages = *count;
        }
    }
    if (&job_type_of(workspace) == &watch::job_type()) {
        proposal.max_pages.reset();  // A watch's holds for one run.
        proposal.terms += cluster::term_for_starts(load_starts(workspace.database()));
    }
    return proposal;
}

/// They must bind a worker that starts on another machine, before any has run on this one.
void carry_orders(Workspace& workspace, pg::Connection& connection) {
    sql::Database& database = workspace.database();
    cluster::publish_exclusions(connection, cluster::id_of(workspace), exclusions_path(),
                                or_throw(load_exclusions()));
    for (const Restriction& slow : restrictions_in_force(database, Restriction::Kind::slow)) {
        connection.query("SELECT amble.give_order('slow', $1, $2)", slow.host, slow.gap);
    }
    if (const auto snapshots = load_policy_snapshots(database, latest_run(database).id)) {
        connection.query("UPDATE amble.steering SET site_unit = $1",
                         snapshots->general.named_policy.unit);
    }
}

Moved contents_of(sql::Database& database) {
    const SiteTotals totals = site_totals(database);
    return {totals.sites, totals.pages, totals.queued, request_totals(database).first};
}

}  // namespace

void check_movable(Workspace& workspace) {
    const std::string folder = workspace.folder().string();
    if (latest_run(workspace.database()).id == RunId()) {
        throw Failure(bad_input(fmt::format("the job in {} never began", folder),
                                "start it with --cluster instead"));
    }
    if (const JobType* job = find_job_type(workspace.job());
        job != &crawl::job_type() && job != &watch::job_type()) {
        throw Failure(bad_input(
            fmt::format("{} belongs to `amble {}`, which no cluster runs", folder, workspace.job()),
            "name the workspace of a crawl or a watch with --dir"));
    }
}

pg::Connection connect_for_move(const pg::Address& address) {
    return cluster::open_session(address, longest_silence);
}

MoveState find_job(Workspace& workspace, pg::Connection& connection) {
    const auto job = cluster::load_job(connection);
    const std::string folder = workspace.folder().string();
    if (const auto own = cluster::job_of(workspace)) {
        if (job && job->id == *own) {
            return MoveState::moved;
        }
        throw Failure(bad_input(fmt::format("{} is a worker's workspace, and its job is not in {}",
                                            folder, connection.name()),
                                "move a cluster to another database with pg_dump and pg_restore"));
    }
    if (!job) {
        return MoveState::not_moved;
    }
    const auto id = workspace.fact<cluster::WorkspaceId>("workspace_id");
    const auto runs = connection.value<std::int64_t>(
        "SELECT count(*) FROM amble.workers WHERE workspace = $1", id);
    if (runs == 0) {
        refuse_other_job(connection);
    }
    if (runs != workspace.database().value<std::int64_t>("SELECT count(*) FROM runs")) {
        throw Failure(bad_input(fmt::format("{} holds the job of {} as it was at another time",
                                            connection.name(), folder),
                                "move it to an empty database"));
    }
    return MoveState::arrived;
}

Moved move_job(Workspace& workspace, pg::Connection& connection, const OnProgress& on_progress) {
    const MoveState whereabouts = find_job(workspace, connection);
    if (whereabouts != MoveState::not_moved) {
        cluster::enrol(connection, workspace, cluster::load_job(connection).value().id);
        workspace.commit();
        return contents_of(workspace.database());
    }
    // After a cut, the job in the database is known by this.
    cluster::id_of(workspace);
    workspace.commit();

    cluster::JobRow job = cluster::agree_on_job(connection, proposal_of(workspace));
    if (connection.value<bool>("SELECT EXISTS (SELECT FROM amble.workers)")) {
        refuse_other_job(connection);
    }
    // A cluster's watch takes the job's id for its seed, which gives a feed's entries their ids.
    if (const auto seed = workspace.fact<std::optional<cluster::JobId>>("seed")) {
        job.id =
            connection.value<cluster::JobId>("UPDATE amble.job SET id = $1 RETURNING id", *seed);
    }
    cluster::enrol(connection, workspace, job.id);
    Migrator(workspace, connection, on_progress).send();
    carry_orders(workspace, connection);
    connection.run_script("COMMIT");
    workspace.commit();
    return contents_of(workspace.database());
}

}  // namespace amble::migration
