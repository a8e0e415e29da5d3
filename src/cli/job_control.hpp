#pragma once

#include <atomic>
#include <optional>

#include "cli/job_setup.hpp"
#include "cli/keyboard.hpp"
#include "steering/desk.hpp"

namespace amble::cli {

/// The operator's hold on a job: signals, steering commands, keys and metrics.
/// Make it before the workspace is opened.
class JobControl {
public:
    /// Throws `Failure` if the exclusion list is damaged, or covers every start.
    JobControl(std::string job, const JobSetup& setup);

    /// Set by Ctrl-C and by `amble stop`.
    const std::atomic<bool>& interrupt() const { return interrupt_; }
    steering::Desk& desk() { return desk_; }

private:
    const std::atomic<bool>& interrupt_;
    steering::Desk desk_;
    std::optional<Keyboard> keyboard_;
};

}  // namespace amble::cli
