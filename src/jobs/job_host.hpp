#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "engine/control/control_channel.hpp"
#include "engine/settings/settings.hpp"
#include "engine/store/workspace.hpp"

namespace amble {

enum class Exit { done = 0, answer_is_no = 1, bad_usage = 2, not_done = 3, interrupted = 130 };

/// What a job's `--urls` or `--sitemap` names.
struct GivenPages {
    std::vector<Start> pages;
    /// The start URLs that they imply. One counts unless its host is a start's already.
    std::vector<Start> starts;
    /// The file that they came from, if any, which then names the workspace.
    Path file;
    /// For lines that were skipped.
    std::vector<std::string> warnings;
};

/// The settings that all jobs have, checked, and the folder of the workspace.
struct JobSetup {
    Settings settings;
    Path folder;
    bool json = false;
    bool quiet = false;
};

/// What the program does for the job that it runs. A job calls these in order, and checks its own
/// settings before `take_control`, so that a mistake leaves nothing behind. They throw `Failure`.
class JobHost {
public:
    virtual ~JobHost() = default;

    /// With what the workspace remembers. Nothing has been created yet.
    virtual JobSetup& setup() = 0;
    /// Begins to take signals and the operator's orders, unless it has. It refuses a job whose
    /// every start is excluded.
    virtual void take_control() = 0;
    /// Takes control too. The workspace is locked until the job returns.
    virtual Workspace& open_workspace() = 0;

    // Once it has taken control.
    virtual control::ControlChannel& channel() = 0;
    /// Set by Ctrl-C and by `amble stop`.
    virtual const std::atomic<bool>& interrupt() const = 0;
};

}  // namespace amble
