#pragma once

#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "engine/settings/config.hpp"

namespace amble::cli {

enum class Exit { done = 0, answer_is_no = 1, bad_usage = 2, not_done = 3, interrupted = 130 };

struct Command;

/// What followed a command's name.
struct Invocation {
    std::vector<std::string> arguments;
    Table flags;
    /// For a command that `takes_job`.
    const Command* job = nullptr;

    Values values() const { return Values({&flags}); }
};

struct Command {
    std::string_view name;
    /// Such as "FILE|URL".
    std::string_view arguments;
    std::string_view summary;
    /// Ends its help.
    std::string_view examples;
    OptionGroups options;
    /// Throws `Failure` for what it cannot do.
    Exit (*run)(const Invocation&);
    /// Its first argument names a job, whose arguments and flags it then takes besides its own.
    bool takes_job = false;
    /// The job may go unnamed. It then takes a crawl's flags, and `Invocation::job` is null.
    bool may_lack_job = false;
    /// The words that a shell may offer for its arguments. Null if `arguments` tells them.
    std::vector<std::string_view> (*choices)() = nullptr;

    /// Whether it runs a job of its own, as crawl, watch and audit do.
    bool is_job() const;
};

// A file each.
Command audit_command();
Command checks_command();
Command completions_command();
Command crawl_command();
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
Command watch_command();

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

/// Both give null if there is none of that name.
const Command* find_command(std::string_view name);
const Command* job_named(std::string_view name);

/// These throw unless there are just so many arguments, which `what` describes.
void expect_arguments(const Invocation& invocation, std::size_t count, std::string_view what);
void expect_no_arguments(const Invocation& invocation);
const std::string& only_argument(const Invocation& invocation, std::string_view what);

}  // namespace amble::cli
