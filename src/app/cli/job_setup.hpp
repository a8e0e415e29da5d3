#pragma once

#include <string_view>

#include "app/cli/command.hpp"
#include "engine/settings/settings.hpp"

// What the commands that run a job have in common.
namespace amble::cli {

enum class UserFile { read, left_out };

/// The flags, then `--config`, then the user's own file. Arguments become `option::start`.
/// What an earlier run was given, if it is `remembered`, comes just before the user's own file.
Config load_config(const Invocation& invocation, const OptionGroups& options,
                   UserFile user_file = UserFile::read, const Layer& remembered = {});

/// All checked, with nothing yet created.
struct JobSetup {
    Settings settings;
    Path folder;
    bool json = false;
    bool quiet = false;
};

/// Starts that follow from a job's own flags, such as the hosts of `--urls`.
struct ImpliedStarts {
    std::vector<Start> starts;
    /// The file that they came from, if any, which then names the workspace.
    Path file;
};

/// An implied start counts unless its host is a start's already. With no starts at all, a job
/// takes those of the workspace.
JobSetup set_up_job(const Config& config, std::string_view job,
                    const std::vector<Profile>& profiles, const ImpliedStarts& implied = {});

/// `--dir`, or else the only workspace in the current folder, or the only one of `job`.
Path workspace_folder(const Values& values, std::string_view job = {});
/// The same, but nothing if there is none yet.
std::optional<Path> existing_workspace(const Values& values);

}  // namespace amble::cli
