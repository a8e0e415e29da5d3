#include "cli/command.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace amble::cli {

const std::vector<CommandGroup>& command_groups() {
    static const std::vector<CommandGroup> groups{
        {"Jobs", {crawl_command(), watch_command(), audit_command(), ui_command()}},
        {"Before a job", {demo_command(), init_command(), doctor_command(), plan_command()}},
        {"While it runs",
         {status_command(), pause_command(), resume_command(), stop_command(), skip_command(),
          slow_command(), exclude_command()}},
        {"Its results",
         {export_command(), search_command(), report_command(), recheck_command(),
          publish_command(), history_command(), diff_command(), prune_command()}},
        {"Answering for it", {about_command(), notice_command(), verify_command(), why_command()}},
        {"Tools", {robots_command(), sitemap_command(), inspect_command(), checks_command()}},
    };
    return groups;
}

const std::vector<Command>& commands() {
    static const std::vector<Command> all = [] {
        std::vector<Command> joined;
        for (const CommandGroup& group : command_groups()) {
            joined.insert(joined.end(), group.commands.begin(), group.commands.end());
        }
        return joined;
    }();
    return all;
}

const Command* job_named(std::string_view name) {
    const auto found = std::ranges::find(commands(), name, &Command::name);
    const bool is_job = name == "crawl" || name == "watch" || name == "audit";
    return is_job && found != commands().end() ? &*found : nullptr;
}

void expect_no_arguments(const Invocation& invocation) {
    if (!invocation.arguments.empty()) {
        throw Failure(bad_input("this command takes flags only", "see its --help"));
    }
}

const std::string& only_argument(const Invocation& invocation, std::string_view what) {
    if (invocation.arguments.size() != 1) {
        throw Failure(bad_input(fmt::format("this command takes one argument, {}, and got {}", what,
                                            invocation.arguments.size()),
                                "see its --help"));
    }
    return invocation.arguments.front();
}

}  // namespace amble::cli
