// Turns the table of commands into what a shell can complete.

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/manual/grammar.hpp"
#include "base/terminal.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"

namespace amble::cli {
namespace {

using completion::Offer;
using completion::Usage;

/// Reads a placeholder as help shows it: "FILE|URL", "DIR", "[host|domain|any] HOST".
Offer offer_for(std::string_view placeholder) {
    Offer offer;
    for (const std::string_view word : split(placeholder, "|,[]. ")) {
        if (word == "FILE") {
            offer.paths = Offer::Paths::files;
        } else if (word == "DIR") {
            offer.paths = Offer::Paths::folders;
        } else if (word == "PROGRAM" || word == "COMMAND") {
            offer.paths = Offer::Paths::programs;
        } else if (word.front() >= 'a' && word.front() <= 'z') {
            offer.words.push_back(word);
        }
    }
    return offer;
}

Offer profiles_offered_by(const Command& command) {
    Offer offer;
    const JobType& job = command.job ? *command.job : *job_types().front();
    for (const Profile& profile : job.profiles(Config())) {
        offer.words.push_back(profile.name);
    }
    return offer;
}

void add_flags(Usage& usage, const Command& command) {
    for (const OptionGroup& group : command.options) {
        for (const Option* flag : group.options) {
            const bool is_listed = std::ranges::find(usage.flags, flag->name,
                                                     &completion::Flag::name) != usage.flags.end();
            if (flag != &option::start && !is_listed) {
                usage.flags.push_back({flag->name, flag->value_name, flag->help,
                                       flag->is(Option::repeatable),
                                       flag == &option::profile ? profiles_offered_by(command)
                                                                : offer_for(flag->value_name)});
            }
        }
    }
}

Usage usage_alone(const Command& command) {
    Usage usage{.command = command.name,
                .summary = command.summary,
                .arguments = command.choices ? Offer{.words = command.choices()}
                                             : offer_for(command.arguments),
                .takes_many = command.arguments.contains("...")};
    add_flags(usage, command);
    if (command.may_lack_job) {
        add_flags(usage, *find_command(job_types().front()->name));
    }
    return usage;
}

Usage usage_with_job(const Command& command, const Command& job) {
    Usage usage{.command = command.name, .job = job.name, .takes_many = true};
    add_flags(usage, command);
    add_flags(usage, job);
    return usage;
}

completion::Grammar grammar() {
    completion::Grammar usages;
    Usage help{.command = "help", .summary = "Show a command's flags and examples"};
    for (const Command& command : commands()) {
        for (const Command& job : commands()) {
            if (command.takes_job && job.job) {
                usages.push_back(usage_with_job(command, job));
            }
        }
        usages.push_back(usage_alone(command));
        help.arguments.words.push_back(command.name);
    }
    usages.push_back(std::move(help));
    return usages;
}

Exit run_completions(const Invocation& invocation) {
    using Writer = std::string (*)(const completion::Grammar&);
    const Writer write = or_throw(parse_choice<Writer>(
        only_argument(invocation, "bash, zsh or fish"), {{"bash", completion::bash_script},
                                                         {"zsh", completion::zsh_script},
                                                         {"fish", completion::fish_script}}));
    print(write(grammar()));
    return Exit::done;
}

}  // namespace

Command completions_command() {
    return {"completions",
            "bash|zsh|fish",
            "Print a script that lets a shell complete amble's commands and flags",
            R"(  amble completions bash > ~/.local/share/bash-completion/completions/amble
  amble completions fish > ~/.config/fish/completions/amble.fish
  source <(amble completions zsh)

An installed amble brings all three along.
)",
            {},
            run_completions};
}

}  // namespace amble::cli
