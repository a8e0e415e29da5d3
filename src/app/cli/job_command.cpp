#include "app/cli/job_command.hpp"

#include "app/cli/shared_jobs.hpp"
#include "cluster/worker/worker.hpp"

namespace amble::cli {
namespace {

Exit run_job(const Invocation& invocation) {
    const JobType& type = *invocation.job;
    CommandHost host(type, load_config(invocation, options_of(type)));
    return host.membership() ? worker_for(type)(host) : type.run(host);
}

}  // namespace

CommandHost::CommandHost(const JobType& type, Config config)
    : type_(type),
      config_(std::move(config)),
      membership_(cluster::read_membership(config_.general())) {}

JobSetup& CommandHost::set_up(const GivenPages& given) {
    return setup_.emplace(set_up_job(config_, type_, given));
}

void CommandHost::take_control() {
    if (!control_) {
        control_.emplace(std::string(type_.name), setup_.value());
    }
}

Workspace& CommandHost::open_workspace() {
    take_control();
    workspace_ = Workspace::open_for_job(setup_->folder, type_.name);
    if (!membership_) {
        cluster::refuse_worker_workspace(*workspace_);
    }
    return *workspace_;
}

OptionGroups options_of(const JobType& type) {
    OptionGroups groups = type.options;
    if (worker_for(type)) {
        groups.push_back(cluster::worker_options());
    }
    return groups;
}

Command job_command(const JobType& type) {
    return {.name = type.name,
            .arguments = std::string(type.arguments),
            .summary = type.summary,
            .examples = type.examples,
            .options = options_of(type),
            .run = run_job,
            .job = &type};
}

}  // namespace amble::cli
