#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cluster/migrate/move.hpp"
#include "engine/control/client.hpp"
#include "engine/settings/common_options.hpp"

namespace amble::cli {
namespace {

constexpr TypedOption migrate_to{"to", "URL", pg::Address::parse, "An empty PostgreSQL database",
                                 Option::secret};
constexpr Duration between_progress_lines = 10s;

void stop_job_in(const Path& folder) {
    if (const control::Status status = or_throw(control::read_status(folder));
        !status.has_ended()) {
        tell(fmt::format("Stopping the {} in {}.\n", status.job, printable(folder.string())));
        // It may have ended by itself just now. If it has not, its lock says so.
        std::ignore = control::steer(folder, {control::Order::Verb::stop});
    }
}

migration::OnProgress progress_teller() {
    return [told_at = wall_time()](std::uint64_t done, std::uint64_t all) mutable {
        if (wall_time() - told_at >= between_progress_lines) {
            told_at = wall_time();
            tell(fmt::format("Sent {} of {}.\n", format_count(done), counted(all, "row")));
        }
    };
}

Exit run_migrate(const Invocation& invocation) {
    const Values values = invocation.values();
    const Value* given = values.find(migrate_to);
    // An argument is not repeated, since it may hold a password.
    if (!given || !invocation.arguments.empty()) {
        throw Failure(bad_input("migrate takes the database as a flag",
                                "as in --to postgresql://db.example/crawl"));
    }
    const pg::Address address = given->parse(migrate_to.parse);
    const Path folder = workspace_folder(values);
    auto workspace = Workspace::open_to_read(folder);
    const std::string job = workspace->job();
    migration::check_movable(*workspace);
    pg::Connection connection = migration::connect_for_move(address);
    if (migration::find_job(*workspace, connection) == migration::MoveState::moved) {
        tell(fmt::format("The {} is in {} already.\n", job, printable(address.name())));
        return Exit::done;
    }
    workspace.reset();
    stop_job_in(folder);
    workspace = Workspace::open_for_job(folder, job);
    std::ranges::for_each(workspace->warnings(), tell_warning);

    const migration::Moved moved = migration::move_job(*workspace, connection, progress_teller());
    tell(fmt::format(
        "Moved the {0} to {1}: {2} of {3}, {4} queued, and {5}.\n"
        "To go on, run the same `amble {0}` command with --cluster, here and on other machines.\n"
        "Keep {6}: it holds the archives, and is now a worker's --dir.\n",
        job, printable(address.name()), counted(moved.pages, "page"), counted(moved.sites, "site"),
        format_count(moved.queued), counted(moved.requests, "request"),
        printable(folder.string())));
    return Exit::done;
}

}  // namespace

Command migrate_command() {
    return {"migrate",
            "",
            "Move a crawl or a watch into PostgreSQL, for several workers to share",
            R"(  amble migrate --to postgresql://db.example/crawl
  amble crawl example.com --cluster postgresql://db.example/crawl

A job that is running is stopped first. The database takes all of it or nothing, so a move
that was cut off can be run again. The archives stay in the workspace.
)",
            {{"Flags", {&migrate_to, &option::dir}}},
            run_migrate};
}

}  // namespace amble::cli
