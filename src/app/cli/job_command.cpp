#include "app/cli/job_command.hpp"

#include "app/cli/shared_jobs.hpp"
#include "base/terminal.hpp"
#include "cluster/worker/worker.hpp"

namespace amble::cli {
namespace {

Exit run_job(const Invocation& invocation) {
    const JobType& type = *invocation.job;
    CommandHost host(type, prepare_job(invocation, type, options_of(type)));
    return host.membership() ? worker_for(type)(host) : type.run(host);
}

}  // namespace

CommandHost::CommandHost(const JobType& type, PreparedJob job)
    : type_(type),
      job_(std::move(job)),
      membership_(cluster::read_membership(job_.setup.settings.config.general())) {
    for (const auto& [error, is_essential] : job_.lacks) {
        if (is_essential) {
            throw Failure(error);
        }
        tell_warning(error.message());
    }
}

void CommandHost::take_control() {
    if (!control_) {
        control_.emplace(std::string(type_.name), job_.setup);
    }
}

Workspace& CommandHost::open_workspace() {
    take_control();
    job_.remembered.protect_folder(job_.setup.settings);
    workspace_ = Workspace::open_for_job(job_.setup.folder, type_.name);
    if (!membership_) {
        cluster::refuse_worker_workspace(*workspace_);
    }
    job_.remembered.save(*workspace_, job_.setup.settings, job_.listed);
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
