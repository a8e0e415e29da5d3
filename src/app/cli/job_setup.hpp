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

/// As `JobHost::set_up`.
JobSetup set_up_job(const Config& config, const JobType& job, const GivenPages& given);

GivenPages read_given_pages(const JobType& job, const Config& config);

/// With `--operator` and `--description`, which a job's config file may hold too.
OptionGroups with_wording(OptionGroups options);

/// `--dir`, or else the only workspace in the current folder, or the only one of `job`.
Path workspace_folder(const Values& values, std::string_view job = {});
/// The same, but nothing if there is none yet.
std::optional<Path> existing_workspace(const Values& values);

}  // namespace amble::cli
