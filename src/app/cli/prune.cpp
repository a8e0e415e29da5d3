#include "jobs/watch/prune.hpp"

#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "jobs/watch/job_type.hpp"
#include "jobs/watch/options.hpp"
#include "jobs/watch/page_history.hpp"
#include "jobs/watch/watcher.hpp"

namespace amble::cli {
namespace {

Exit run_prune(const Invocation& invocation) {
    const Values values = invocation.values();
    const std::optional<Duration> keep = values.get(watch::option::keep);
    if (!keep || !invocation.arguments.empty()) {
        throw Failure(bad_input("prune takes the time to keep as a flag", "as in --keep 90d"));
    }
    const Time cutoff = wall_time() - *keep;
    const Path folder = workspace_folder(values, watch::job_type().name);
    watch::require_watch(*Workspace::open_to_read(folder));

    const auto workspace = Workspace::open_for_job(folder, watch::job_type().name);
    const watch::Pruned pruned = watch::prune(*workspace, cutoff);
    watch::write_reports(*workspace);
    tell(fmt::format("Deleted {} and {}. The archives held {}, and now hold {}.\n",
                     counted(pruned.visits, "visit"), counted(pruned.versions, "old version"),
                     format_bytes(pruned.archives_before), format_bytes(pruned.archives_after)));
    return Exit::done;
}

}  // namespace

Command prune_command() {
    return {"prune",
            "",
            "Delete a watch's old history, keeping whatever a later record refers to",
            R"(  amble prune --keep 90d

A running daemon holds its workspace: give `amble watch` the same flag instead.
)",
            {{"Flags", {&option::dir, &watch::option::keep}}},
            run_prune};
}

}  // namespace amble::cli
