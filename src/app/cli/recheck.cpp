#include "results/dead_links/recheck.hpp"

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/cli/job_control.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/described_flags.hpp"
#include "engine/store/start_rows.hpp"
#include "jobs/display.hpp"

namespace amble::cli {
namespace {

/// Those of a job, but for the ones that choose pages.
OptionGroups recheck_options() {
    using namespace option;
    OptionGroups groups = common();
    for (OptionGroup& group : groups) {
        for (const Option* choice : {&start, &seeds, &scope, &max_pages, &max_depth}) {
            std::erase(group.options, choice);
        }
    }
    return groups;
}

/// What the last run was given, except what was for that run alone.
Layer remembered_flags(std::string_view description, OptionGroups options) {
    using namespace option;
    for (OptionGroup& group : options) {
        for (const Option* for_one_run : {&config, &dir, &seeds, &json, &quiet, &max_time}) {
            std::erase(group.options, for_one_run);
        }
    }
    return described_flags(description, options);
}

Exit run_recheck(const Invocation& invocation) {
    expect_no_arguments(invocation);
    const Path folder = workspace_folder(load_config(invocation, recheck_options()).general());
    auto workspace = Workspace::open_to_read(folder);
    const JobType& job = job_type_of(*workspace);
    const Config config =
        load_config(invocation, recheck_options(), UserFile::read,
                    remembered_flags(latest_settings(workspace->database()), job.options));
    const JobSetup setup{
        read_settings(config, job.profiles(config), load_starts(workspace->database())), folder,
        config.general().is_on(option::json), config.general().is_on(option::quiet)};
    workspace.reset();

    JobControl control("recheck", setup);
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

It keeps the flags of the job's last run, so its name and pace too. Secrets are never
stored: give --header, --basic-auth and --proxy again.
)",
            recheck_options(),
            run_recheck};
}

}  // namespace amble::cli
