#include <fmt/format.h>

#include "app/manual/grammar.hpp"

namespace amble::completion {
namespace {

constexpr std::string_view fish_frame = R"sh(# Written by `amble completions fish`.

# Whether the line so far has just this command, or this command and job.
function __amble_usage_is
    set -l words (commandline -opc)
    set -l usage "$words[2]"
    contains -- "$words[2] $words[3]" {with_jobs}; and set usage "$words[2] $words[3]"
    test "$usage" = "$argv"
end

complete -c amble -f
complete -c amble -l help -d 'Show flags and examples'
complete -c amble -n __amble_usage_is -l version -d 'Print the version'
{usages})sh";

std::string fish_quoted(std::string_view text) {
    std::string quoted = "'";
    for (const char c : text) {
        if (c == '\\' || c == '\'') {
            quoted += '\\';
        }
        quoted += c;
    }
    return quoted + "'";
}

std::string fish_offer(const Offer& offer) {
    switch (offer.paths) {
        case Offer::Paths::files:
            return " -F";
        case Offer::Paths::folders:
            return " -f -a '(__fish_complete_directories)'";
        case Offer::Paths::programs:
            return " -F -a '(__fish_complete_command)'";
        default:
            return offer.words.empty() ? " -f"
                                       : fmt::format(" -f -a '{}'", fmt::join(offer.words, " "));
    }
}

std::string fish_lines(const Usage& usage) {
    std::string text = "\n";
    if (usage.job.empty()) {
        text += fmt::format("complete -c amble -n __amble_usage_is -a {} -d {}\n", usage.command,
                            fish_quoted(usage.summary));
    }
    const std::string complete =
        fmt::format("complete -c amble -n '__amble_usage_is {}{}{}'", usage.command,
                    usage.job.empty() ? "" : " ", usage.job);
    text += fmt::format("{}{}\n", complete, fish_offer(usage.arguments));
    for (const Flag& flag : usage.flags) {
        text += fmt::format("{} -l {}{} -d {}\n", complete, flag.name,
                            flag.value_name.empty() ? "" : " -r" + fish_offer(flag.value),
                            fish_quoted(flag.help));
    }
    return text;
}

}  // namespace

std::string fish_script(const Grammar& grammar) {
    std::vector<std::string> with_jobs;
    std::string usages;
    for (const Usage& usage : grammar) {
        if (!usage.job.empty()) {
            with_jobs.push_back(fmt::format("'{} {}'", usage.command, usage.job));
        }
        usages += fish_lines(usage);
    }
    return fmt::format(fish_frame, fmt::arg("with_jobs", fmt::to_string(fmt::join(with_jobs, " "))),
                       fmt::arg("usages", usages));
}

}  // namespace amble::completion
