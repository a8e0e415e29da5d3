#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "engine/settings/config.hpp"
#include "engine/store/workspace.hpp"

namespace amble {

/// What a workspace stores about its job's settings, in one fact and in copies of the job's lists.
struct SettingsMemory {
    static constexpr std::string_view fact_name = "remembered";

    /// Strongest first. They are not merged, since `--delay` turns off only a weaker
    /// `--mean-delay`, and a flag beats a site's table.
    std::vector<Layer> layers;
    /// The secrets that runs had: a site table's host or "", and the option.
    std::set<std::pair<std::string, const Option*>> secrets;
    /// The hosts that were sent credentials.
    std::set<std::string> logins;
    /// The hosts that are starts only because a list such as `--urls` names them.
    std::set<std::string> listed_hosts;
    /// For each list that is read from the workspace's copy: the user's file, or "-".
    std::map<std::string, std::string> originals;

    /// Without the fact, it is worked out from the record of the last run.
    static SettingsMemory load(Workspace& workspace, const OptionGroups& options);
    /// Commits.
    void save(Workspace& workspace) const;
};

}  // namespace amble
