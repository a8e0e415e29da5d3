#pragma once

#include <string_view>

#include "app/cli/command.hpp"
#include "engine/remembered/remembered_job.hpp"

// What the commands that run a job have in common.
namespace amble::cli {

enum class UserFile { read, left_out };

/// The flags, then `--config`, then the user's own file. Arguments become `option::start`.
Config load_config(const Invocation& invocation, const OptionGroups& options,
                   UserFile user_file = UserFile::read);

/// All checked, with nothing yet created.
struct PreparedJob {
    JobSetup setup;
    RememberedJob remembered;
    GivenPages pages;
    /// The starts that only `pages` imply.
    std::vector<Start> listed;
    std::vector<RememberedJob::Lack> lacks;
};

/// Finds the job's workspace, takes over what it remembers, and says so. With no start URLs at
/// all, the job gets those of its workspace or its cluster.
PreparedJob prepare_job(const Invocation& invocation, const JobType& job,
                        const OptionGroups& options);
/// The config that the job would run with, found without reading its lists.
Config config_to_describe(const Invocation& invocation, const JobType& job);
void tell_remembered(const RememberedJob& remembered);

/// With `--operator` and `--description`, which a job's config file may hold too.
OptionGroups with_wording(OptionGroups options);

/// `--dir`, or else the only workspace in the current folder, or the only one of `job`.
Path workspace_folder(const Values& values, std::string_view job = {});
/// The same, but nothing if there is none yet.
std::optional<Path> existing_workspace(const Values& values);

}  // namespace amble::cli
