#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/remembered/memory.hpp"
#include "engine/settings/settings.hpp"

namespace amble {

/// What a run takes over from earlier runs in its workspace, and leaves to later ones. An option's
/// scope decides whether it is remembered. Methods throw `Failure`.
class RememberedJob {
public:
    using Profiles = std::function<std::vector<Profile>(const Config&)>;

    /// A secret that an earlier run had, and this one lacks.
    struct Lack {
        Error error;
        /// The job must not run without it.
        bool is_essential = false;
    };

    /// Writes nothing. `folder` need not exist. `given` is this run's own flags and files, whose
    /// `--forget` is obeyed.
    RememberedJob(Path folder, std::string_view job, const OptionGroups& options, Profiles profiles,
                  const Config& given);

    /// What was given, over what is remembered, over the user's own file.
    const Config& config() const { return config_; }
    /// With the rest of the last run's flags too, for acting just as that run did.
    Config config_of_last_run(const Option* left_out = nullptr) const;
    /// The remembered settings that are in force, as flags.
    std::vector<std::string> taken_over() const;
    /// The last run's flags that this one lacks.
    std::vector<std::string> not_taken_over() const;
    /// One for each list whose file has gone, so that the workspace's copy is read.
    std::vector<std::string> warnings() const;
    /// Whether `start` is among the workspace's starts only because a list named its host.
    bool was_listed(const Start& start) const;

    /// `keeps_frontier`: the job goes on with the sites of earlier runs, whatever its starts are.
    std::vector<Lack> lacking_secrets(const Settings& settings, bool keeps_frontier) const;

    /// Call it before the workspace is opened. With credentials, it makes the folder its owner's.
    void protect_folder(const Settings& settings) const;
    /// `listed` are the starts that only a list implies. Commits.
    void save(Workspace& workspace, const Settings& settings,
              const std::vector<Start>& listed = {}) const;

private:
    void forget(const Value& which, const OptionGroups& options);
    /// The part of `config` that a workspace remembers, from layers no stronger than `strongest`.
    std::vector<Layer> memorable(const Config& config, Layer::Origin strongest) const;

    Path folder_;
    Profiles profiles_;
    bool holds_other_job_ = false;
    /// Version 0.1 recorded one that was typed in a URL.
    bool holds_password_ = false;
    SettingsMemory memory_;
    Layer last_run_;
    Config config_;
};

}  // namespace amble
