#include "cluster/schema/job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <array>

#include "cluster/schema/terms.hpp"

namespace amble::cluster {
namespace {

std::string machine_name() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

void check_against(const JobRow& job, pg::Connection& connection, const Proposal& proposal) {
    if (job.kind != proposal.kind) {
        throw Failure(
            bad_input(fmt::format("{} belongs to `amble {}`", connection.name(), job.kind),
                      "give each job a database of its own"));
    }
    const std::vector<Disagreement> found = disagreements(job.terms, proposal.terms);
    if (found.empty()) {
        return;
    }
    const bool may_change =
        proposal.replaces_settings || std::ranges::all_of(found, &Disagreement::is_limit);
    if (may_change && proposal.may_change_job && !has_live_workers(connection)) {
        return;
    }
    std::vector<std::string> words;
    std::ranges::transform(found, std::back_inserter(words), &Disagreement::words);
    throw Failure(bad_input(
        fmt::format("this worker's settings differ from the policy of {}: {}", connection.name(),
                    fmt::join(words, "; ")),
        may_change
            ? "give it the same flags, or first end the others with `amble stop --cluster`"
            : "give it the same flags, or stop all workers and start one with --new-settings"));
}

}  // namespace

const JobType& JobRow::type() const {
    const JobType* known = find_job_type(kind);
    if (!known) {
        throw Failure(cannot_do("the cluster's job is one that this amble does not have",
                                "use a newer amble"));
    }
    return *known;
}

std::optional<JobRow> load_job(pg::Connection& connection) {
    pg::Rows row = connection.query(
        "SELECT id, kind, terms, max_pages, shift_began, refresh_began, retries_failed "
        "FROM amble.job");
    if (!row.next()) {
        return std::nullopt;
    }
    JobRow job;
    row.read(job.id, job.kind, job.terms, job.max_pages, job.epoch_began, job.refresh_began,
             job.retries_failed);
    return job;
}

bool has_live_workers(pg::Connection& connection) {
    return connection.value<bool>("SELECT EXISTS (SELECT FROM amble.live_workers)");
}

void check_proposal(pg::Connection& connection, const Proposal& proposal) {
    if (const auto job = load_job(connection)) {
        check_against(*job, connection, proposal);
    }
}

JobRow agree_on_job(pg::Connection& connection, const Proposal& proposal) {
    connection.run_script("BEGIN; SELECT pg_advisory_xact_lock(1634558572, 1)");
    check_proposal(connection, proposal);
    connection.query(
        "INSERT INTO amble.job (id, kind, terms, max_pages, shift_began) "
        "VALUES ($1, $2, $3, $4, clock_timestamp()) ON CONFLICT (is_only) DO UPDATE "
        "SET terms = excluded.terms, max_pages = excluded.max_pages",
        random_id(), proposal.kind, proposal.terms, proposal.max_pages);
    return load_job(connection).value();
}

WorkspaceId id_of(Workspace& workspace) {
    if (workspace.fact<WorkspaceId>("workspace_id") == WorkspaceId()) {
        workspace.set_fact("workspace_id", random_id());
    }
    return workspace.fact<WorkspaceId>("workspace_id");
}

void enrol(pg::Connection& connection, Workspace& workspace, JobId job) {
    const std::string folder = std::filesystem::weakly_canonical(workspace.folder());
    // Two copies would give their archives the same numbers.
    if (connection.value<bool>(
            "SELECT EXISTS (SELECT FROM amble.workspaces s JOIN amble.live_workers w "
            "ON w.workspace = s.id WHERE s.id = $1 AND (machine, folder) != ($2::text, $3::text))",
            id_of(workspace), machine_name(), folder)) {
        throw Failure(bad_input(fmt::format("{} is a copy of a running worker's workspace",
                                            workspace.folder().string()),
                                "give each worker a new folder with --dir"));
    }
    connection.query(
        "INSERT INTO amble.workspaces VALUES ($1, $2, $3) "
        "ON CONFLICT (id) DO UPDATE SET machine = excluded.machine, folder = excluded.folder",
        id_of(workspace), machine_name(), folder);
    workspace.set_fact("cluster", job);
}

void leave_cluster(pg::Connection& connection, Workspace& workspace) {
    connection.run("SELECT amble.leave(worker) FROM amble.crew WHERE workspace = $1 AND is_live",
                   id_of(workspace));
}

std::optional<JobId> job_of(Workspace& workspace) {
    return workspace.fact<std::optional<JobId>>("cluster");
}

}  // namespace amble::cluster
