#include "results/dead_links/recheck.hpp"

#include "app/cli/command.hpp"
#include "app/cli/job_control.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/store/start_rows.hpp"
#include "jobs/display.hpp"

namespace amble::cli {
namespace {

/// Those of a job, but for the ones that choose pages.
OptionGroups recheck_options() {
    using namespace option;
    OptionGroups groups = common();
    for (OptionGroup& group : groups) {
        for (const Option* choice :
             std::to_array<const Option*>({&start, &seeds, &scope, &max_pages, &max_depth})) {
            std::erase(group.options, choice);
        }
    }
    return groups;
}

Exit run_recheck(const Invocation& invocation) {
    expect_no_arguments(invocation);
    const Config given = load_config(invocation, recheck_options());
    const Path folder = workspace_folder(given.general());
    auto workspace = Workspace::open_to_read(folder);
    if (workspace->job().empty()) {
        throw Failure(bad_input(folder.string() + " holds no job", "name another with --dir"));
    }
    const JobType& job = job_type_of(*workspace);
    const RememberedJob remembered(folder, job.name, job.options, job.profiles, given);
    const Config config = remembered.config_of_last_run(&option::max_time);
    const JobSetup setup{
        read_settings(config, job.profiles(config), load_starts(workspace->database())), folder,
        config.general().get(option::json), config.general().get(option::quiet)};
    workspace.reset();
    tell_remembered(remembered);
    // Asked as if for no site, since a recheck leaves out the hosts whose login it lacks.
    for (const RememberedJob::Lack& lack : remembered.lacking_secrets({}, false)) {
        if (lack.is_essential) {
            throw Failure(lack.error);
        }
    }

    JobControl control("recheck", setup);
    remembered.protect_folder(setup.settings);
    workspace = Workspace::open_for_job(folder, job.name);
    Display display(setup.quiet);
    Engine engine(setup.settings, *workspace, display, &control.channel());
    Recheck recheck(engine, job.keeps_frontier);
    const RecheckSummary summary = recheck.summary(engine.run(recheck, control.interrupt()));
    display.clear();
    setup.json ? print(to_json(summary) + "\n") : tell(to_text(summary));
    return summary.run.ending == Ending::interrupted ? Exit::interrupted : Exit::done;
}

}  // namespace

Command recheck_command() {
    return {"recheck",
            "",
            "Ask again for a workspace's dead links",
            R"(  amble recheck
  amble recheck --delay 10s --max-time 1h && amble export dead-links --format csv

It keeps the flags of the job's last run, so its name and pace too. Its own flags are not
remembered. Secrets are never stored: give --header, --basic-auth and --proxy again.
)",
            recheck_options(),
            run_recheck};
}

}  // namespace amble::cli
