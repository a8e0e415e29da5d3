#pragma once

#include <memory>
#include <optional>

#include "app/cli/command.hpp"
#include "app/cli/job_control.hpp"
#include "app/cli/job_setup.hpp"
#include "jobs/job_type.hpp"

namespace amble::cli {

/// Runs one job for the command line.
class CommandHost final : public JobHost {
public:
    /// Throws `Failure` if the job lacks a secret that it must not run without.
    CommandHost(const JobType& type, PreparedJob job);

    /// Nothing unless this process is one of a cluster's workers.
    const std::optional<cluster::Membership>& membership() const { return membership_; }
    JobControl& control() { return control_.value(); }

    JobSetup& setup() override { return job_.setup; }
    void take_control() override;
    Workspace& open_workspace() override;
    control::ControlChannel& channel() override { return control().channel(); }
    const std::atomic<bool>& interrupt() const override { return control_.value().interrupt(); }

private:
    const JobType& type_;
    PreparedJob job_;
    std::optional<cluster::Membership> membership_;
    std::optional<JobControl> control_;
    /// After `control_`, so that `amble stop` returns only once the workspace is free.
    std::unique_ptr<Workspace> workspace_;
};

/// The job's own options, and those of a worker if a cluster can share the job.
OptionGroups options_of(const JobType& type);

Command job_command(const JobType& type);

}  // namespace amble::cli
