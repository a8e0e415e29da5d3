#pragma once

#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "engine/settings/config.hpp"
#include "jobs/job_type.hpp"

namespace amble::cli {

/// What followed a command's name.
struct Invocation {
    std::vector<std::string> arguments;
    Table flags;
    /// The job that the command runs, or that was named to a command which `takes_job`.
    const JobType* job = nullptr;

    Values values() const { return Values({&flags}); }
};

struct Command {
    std::string_view name;
    /// Such as "FILE|URL".
    std::string arguments;
    std::string_view summary;
    /// Ends its help.
    std::string_view examples;
    OptionGroups options;
    /// Throws `Failure` for what it cannot do.
    Exit (*run)(const Invocation&);
    /// Its first argument names a job, whose arguments and flags it then takes besides its own.
    bool takes_job = false;
    /// The job may go unnamed. It then takes the default job's flags, and `Invocation::job` is
    /// null.
    bool may_lack_job = false;
    /// The words that a shell may offer for its arguments. Null if `arguments` tells them.
    std::vector<std::string_view> (*choices)() = nullptr;
    /// The job that it runs, if it is one's command.
    const JobType* job = nullptr;
};

// A file each.
Command checks_command();
Command compare_command();
Command completions_command();
Command demo_command();
Command diff_command();
Command exclude_command();
Command export_command();
Command fsck_command();
Command history_command();
Command inspect_command();
Command migrate_command();
Command plan_command();
Command prune_command();
Command publish_command();
Command recheck_command();
Command report_command();
Command robots_command();
Command search_command();
Command sitemap_command();
Command ui_command();

Command about_command();
Command doctor_command();
Command init_command();
Command notice_command();
Command verify_command();
Command why_command();

// In steer.cpp.
Command status_command();
Command pause_command();
Command resume_command();
Command stop_command();
Command skip_command();
Command slow_command();

struct CommandGroup {
    std::string_view heading;
    std::vector<Command> commands;
};

const std::vector<CommandGroup>& command_groups();

/// In the order of `--help`.
inline auto commands() {
    return command_groups() | std::views::transform(&CommandGroup::commands) | std::views::join;
}

/// Null if there is none of that name.
const Command* find_command(std::string_view name);
/// Such as "crawl|watch|audit", between these two.
std::string with_job_choice(std::string_view before, std::string_view after);

/// These throw unless there are just so many arguments, which `what` describes.
void expect_arguments(const Invocation& invocation, std::size_t count, std::string_view what);
void expect_no_arguments(const Invocation& invocation);
const std::string& only_argument(const Invocation& invocation, std::string_view what);

}  // namespace amble::cli
