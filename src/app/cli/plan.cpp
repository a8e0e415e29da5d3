#include "tools/plan/plan.hpp"

#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/cli/job_command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"

namespace amble::cli {
namespace {

Exit run_plan(const Invocation& invocation) {
    const JobType& job = *invocation.job;
    const PreparedJob prepared = prepare_job(invocation, job, options_of(job));
    plan::Plan plan = plan::make_plan(job, prepared.setup, prepared.pages);
    plan.remembered = prepared.remembered.taken_over();
    for (const RememberedJob::Lack& lack : prepared.lacks) {
        plan.warnings.push_back({"secret_lacking", fmt::format("A secret is missing: {}.",
                                                               printable(lack.error.message()))});
    }
    print(prepared.setup.json ? to_json(plan) + "\n" : to_text(plan));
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
