#include "tools/plan/plan.hpp"

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/cli/job_command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"

namespace amble::cli {
namespace {

Exit run_plan(const Invocation& invocation) {
    const JobType& job = *invocation.job;
    const Config config = load_config(invocation, options_of(job));
    const GivenPages given = read_given_pages(job, config);
    std::ranges::for_each(given.warnings, tell_warning);
    const JobSetup setup = set_up_job(config, job, given);
    const plan::Plan plan = plan::make_plan(job, config, setup.settings, setup.folder, given);
    print(setup.json ? to_json(plan) + "\n" : to_text(plan));
    return Exit::done;
}

}  // namespace

Command plan_command() {
    return {.name = "plan",
            .arguments = with_job_choice("", " URL..."),
            .summary = "Estimate a job's time, load and disk, sending nothing",
            .examples = R"(  amble plan crawl example.com --max-pages 20000
  amble plan crawl --profile broad --seeds top-1m.csv --max-time 7d --trial trial.amble
  amble plan watch example.com --site-pages 40000 --json

It takes every flag of the job, as `amble JOB --help` lists them.
)",
            .options = {plan::options()},
            .run = run_plan,
            .takes_job = true};
}

}  // namespace amble::cli
