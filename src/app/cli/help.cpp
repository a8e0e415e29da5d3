#include "app/cli/help.hpp"

#include <fmt/core.h>

#include "engine/settings/common_options.hpp"

namespace amble::cli {
namespace {

constexpr std::size_t help_column = 28;

std::string describe(const Option& option) {
    std::string usage = fmt::format("  --{} {}", option.name, option.value_name);
    if (usage.size() >= help_column - 1) {
        usage += "\n" + std::string(help_column, ' ');
    }
    return fmt::format("{:<{}}{}\n", usage, help_column, option.help);
}

}  // namespace

std::string general_help() {
    std::string text =
        "amble: a web crawler that walks, doesn't run.\n\nUsage: amble COMMAND [FLAGS]\n";
    for (const CommandGroup& group : command_groups()) {
        text += fmt::format("\n{}:\n", group.heading);
        for (const Command& command : group.commands) {
            text += fmt::format("  {:<13}{}\n", command.name, command.summary);
        }
    }
    return text + R"(
Examples:
  amble demo
  amble crawl example.com --contact you@example.org
  amble export pages --format csv > pages.csv

`amble COMMAND --help` lists a command's flags; `amble --version` prints the version.
Exit status: 0 done, 1 the answer is no, 2 bad usage, 3 could not be done, 130 interrupted.
)";
}

std::string help_for(const Command& command) {
    std::string text =
        fmt::format("{}.\n\nUsage: amble {} {}{}[FLAGS]\n", command.summary, command.name,
                    command.arguments, command.arguments.empty() ? "" : " ");
    for (const OptionGroup& group : command.options) {
        text += fmt::format("\n{}:\n", group.heading);
        for (const Option* option : group.options) {
            text += option == &option::start ? "" : describe(*option);
        }
    }
    return fmt::format("{}\nExamples:\n{}", text, command.examples);
}

}  // namespace amble::cli
