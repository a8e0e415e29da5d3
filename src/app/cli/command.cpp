#include "app/cli/command.hpp"

#include <fmt/format.h>

#include "app/cli/job_command.hpp"
#include "base/text.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/store/workspace.hpp"

namespace amble::cli {
namespace {

std::vector<Command> job_commands() {
    std::vector<Command> all;
    for (const JobType* type : job_types()) {
        all.push_back(job_command(*type));
    }
    all.push_back(ui_command());
    return all;
}

}  // namespace

const std::vector<CommandGroup>& command_groups() {
    static const std::vector<CommandGroup> groups{
        {"Jobs", job_commands()},
        {"Before a job", {demo_command(), init_command(), doctor_command(), plan_command()}},
        {"While it runs",
         {status_command(), pause_command(), resume_command(), stop_command(), skip_command(),
          slow_command(), exclude_command(), migrate_command()}},
        {"Its results",
         {export_command(), search_command(), report_command(), compare_command(),
          recheck_command(), publish_command(), history_command(), diff_command(), prune_command(),
          fsck_command()}},
        {"Answering for it", {about_command(), notice_command(), verify_command(), why_command()}},
        {"Tools",
         {robots_command(), sitemap_command(), inspect_command(), checks_command(),
          completions_command()}},
    };
    return groups;
}

const Command* find_command(std::string_view name) {
    for (const Command& command : commands()) {
        if (command.name == name) {
            return &command;
        }
    }
    return nullptr;
}

std::string with_job_choice(std::string_view before, std::string_view after) {
    std::vector<std::string_view> names;
    std::ranges::transform(job_types(), std::back_inserter(names), &JobType::name);
    return fmt::format("{}{}{}", before, fmt::join(names, "|"), after);
}

void expect_arguments(const Invocation& invocation, std::size_t count, std::string_view what) {
    if (invocation.arguments.size() != count) {
        throw Failure(
            bad_input(fmt::format("this command takes {}, {}, and got {}",
                                  counted(count, "argument"), what, invocation.arguments.size()),
                      "see its --help"));
    }
}

void expect_no_arguments(const Invocation& invocation) {
    if (!invocation.arguments.empty()) {
        const bool is_folder = Workspace::exists_at(invocation.arguments.front());
        throw Failure(bad_input("this command takes flags only",
                                is_folder ? "name a workspace with --dir" : "see its --help"));
    }
}

const std::string& only_argument(const Invocation& invocation, std::string_view what) {
    expect_arguments(invocation, 1, what);
    return invocation.arguments.front();
}

}  // namespace amble::cli
