#include "app/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "app/cli/help.hpp"
#include "base/terminal.hpp"
#include "base/version.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"

namespace amble::cli {
namespace {

const Command& command_named(std::string_view name) {
    if (const Command* command = find_command(name)) {
        return *command;
    }
    if (name.starts_with('-')) {
        throw Failure(bad_input("the command comes before its flags", "`amble --help` lists them"));
    }
    std::vector<std::string_view> names;
    for (const Command& command : commands()) {
        names.push_back(command.name);
    }
    const std::string_view meant = likely_meant(name, names);
    throw Failure(bad_input(
        fmt::format("{} is not a command", in_quotes(name)),
        meant.empty() ? "`amble --help` lists them" : fmt::format("did you mean {}?", meant)));
}

void declare(CLI::App& app, const Option& option, Table& flags) {
    const std::string flag = fmt::format("--{}", option.name);
    const auto keep = [&flags, &option, flag](const std::string& text) {
        flags[&option].push_back(make_value(option, text, flag));
    };
    if (option.is_switch()) {
        app.add_flag(flag)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->each(keep);
    } else {
        app.add_option(flag)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->each(keep);
    }
}

[[noreturn]] void refuse_flag(const Command& command, std::string_view word) {
    // What follows a "=" may be a secret.
    const std::string_view flag = split_once(word, '=').first;
    const std::string_view meant =
        likely_meant(flag.substr(std::min(flag.find_first_not_of('-'), flag.size())),
                     option_names(command.options));
    throw Failure(bad_input(fmt::format("`amble {}` has no flag {}", command.name, printable(flag)),
                            meant.empty()
                                ? fmt::format("`amble {} --help` lists them", command.name)
                                : fmt::format("did you mean --{}?", meant)));
}

Invocation parse(const Command& command, std::vector<std::string> words) {
    Invocation invocation{.job = command.job};
    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    for (const OptionGroup& group : command.options) {
        for (const Option* option : group.options) {
            if (option != &option::start) {
                declare(app, *option, invocation.flags);
            }
        }
    }
    try {
        std::ranges::reverse(words);  // As CLI11 wants them.
        app.parse(std::move(words));
    } catch (const CLI::ArgumentMismatch& error) {
        const std::string_view flag = split_once(error.what(), ':').first;
        throw Failure(bad_input(fmt::format("{} needs a value", printable(flag)),
                                fmt::format("see `amble {} --help`", command.name)));
    } catch (const CLI::ParseError& error) {
        throw Failure(
            bad_input(printable(error.what()), fmt::format("see `amble {} --help`", command.name)));
    }
    bool flags_have_ended = false;
    for (std::string& word : app.remaining()) {
        if (word == "--" && !flags_have_ended) {
            flags_have_ended = true;
        } else if (word.size() > 1 && word.starts_with('-') && !flags_have_ended) {
            refuse_flag(command, word);
        } else {
            invocation.arguments.push_back(std::move(word));
        }
    }
    return invocation;
}

Invocation parse_with_job(const Command& command, std::vector<std::string> words) {
    const JobType* job = words.empty() ? nullptr : find_job_type(words.front());
    const std::string_view default_job = job_types().front()->name;
    if (!job && !command.may_lack_job) {
        throw Failure(bad_input(
            fmt::format("`amble {}` needs a job first: {}", command.name, job_names_in_words()),
            fmt::format("as in `amble {} {} example.com`", command.name, default_job)));
    }
    // A flag that neither has is then blamed on the job, whose help lists most of them.
    Command both = command_named(job ? job->name : default_job);
    both.options.insert(both.options.end(), command.options.begin(), command.options.end());
    Invocation invocation = parse(both, {words.begin() + (job ? 1 : 0), words.end()});
    invocation.job = job;
    return invocation;
}

bool asks_for_help(std::string_view word) {
    return word == "--help" || word == "-h";
}

}  // namespace

Exit run_command_line(std::vector<std::string> words) {
    if (words.empty()) {
        tell(general_help());
        return Exit::bad_usage;
    }
    if (words.front() == "--version") {
        print(fmt::format("amble {}\n", version()));
        return Exit::done;
    }
    if (asks_for_help(words.front()) || words.front() == "help") {
        print(words.size() > 1 ? help_for(command_named(words[1])) : general_help());
        return Exit::done;
    }
    const Command& command = command_named(words.front());
    words.erase(words.begin());
    if (std::ranges::any_of(words, asks_for_help)) {
        print(help_for(command));
        return Exit::done;
    }
    return command.run((command.takes_job ? parse_with_job : parse)(command, std::move(words)));
}

}  // namespace amble::cli
