#pragma once

#include <atomic>
#include <optional>

#include "app/cli/job_setup.hpp"
#include "app/cli/keyboard.hpp"
#include "app/cli/metrics_server.hpp"
#include "cluster/control/control_sync.hpp"
#include "engine/control/control_channel.hpp"

namespace amble::cli {

/// The operator's ways to control a job: signals, steering commands, keys and metrics.
/// Make it before the workspace is opened.
class JobControl {
public:
    /// Throws `Failure` if the exclusion list is damaged, or covers every start. `setup` must
    /// outlive it.
    JobControl(std::string job, const JobSetup& setup);

    /// Set by Ctrl-C and by `amble stop`.
    const std::atomic<bool>& interrupt() const { return interrupt_; }
    control::ControlChannel& channel() { return channel_; }

    /// For a cluster's worker, after each join and before its engine is made. From then on the
    /// channel has the cluster's orders. Throws `Failure` if, at the start, every start is excluded
    /// there.
    void follow_cluster(const cluster::Membership& membership, Workspace& workspace);
    /// The same for one that may not join for long, as a daemon between visits.
    void stand_by(const cluster::Membership& membership, Workspace& workspace);

private:
    const std::atomic<bool>& interrupt_;
    const std::vector<Start>& starts_;
    control::ControlChannel channel_;
    std::optional<MetricsServer> metrics_;
    std::optional<cluster::ControlSync> control_sync_;
    std::optional<Keyboard> keyboard_;
};

}  // namespace amble::cli
