#include <fmt/format.h>

#include "app/manual/grammar.hpp"

namespace amble::completion {
namespace {

constexpr std::string_view bash_frame = R"sh(# Written by `amble completions bash`.

_amble() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}}
    local usage='' flags='' words='' paths=''
    # bash makes three words of --flag=value.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${{COMP_WORDS[COMP_CWORD - 2]}}
    fi
    ((COMP_CWORD < 2)) || usage="${{COMP_WORDS[1]}} "
    ((COMP_CWORD < 3)) || usage+=${{COMP_WORDS[2]}}

    case $usage in
    '') words='{commands}' flags='--help --version' ;;
{usages}    esac

    if [[ $word == -* && $flags ]]; then
        words=$flags paths=
    fi
    mapfile -t COMPREPLY < <(
        compgen -W "$words" -- "$word"
        [[ ! $paths ]] || compgen -A "$paths" -- "$word"
    )
    [[ ! $paths ]] || compopt -o filenames 2>/dev/null
    return 0
}}

complete -F _amble amble
)sh";

/// Sets the script's `words` and `paths`.
std::string bash_offer(const Offer& offer) {
    using enum Offer::Paths;
    const std::string_view kind = offer.paths == folders ? "directory" : "command";
    if (offer.paths != none) {
        return fmt::format(" paths={}", offer.paths == files ? "file" : kind);
    }
    return offer.words.empty() ? "" : fmt::format(" words='{}'", fmt::join(offer.words, " "));
}

std::string bash_case(const Usage& usage) {
    std::string all = "--help";
    std::string with_offers;
    std::vector<std::string> free_form;
    for (const Flag& flag : usage.flags) {
        all += fmt::format(" --{}", flag.name);
        if (const std::string offer = bash_offer(flag.value); !offer.empty()) {
            with_offers += fmt::format("        --{}){} ;;\n", flag.name, offer);
        } else if (!flag.value_name.empty()) {
            free_form.push_back(fmt::format("--{}", flag.name));
        }
    }
    if (!free_form.empty()) {
        with_offers += fmt::format("        {}) ;;\n", fmt::join(free_form, " | "));
    }
    return fmt::format(
        "    '{} {}'{})\n        case $before in\n{}        *) flags='{}'{} ;;\n        esac\n"
        "        ;;\n",
        usage.command, usage.job, usage.job.empty() ? "*" : "", with_offers, all,
        bash_offer(usage.arguments));
}

}  // namespace

std::string bash_script(const Grammar& grammar) {
    std::vector<std::string_view> commands;
    std::string usages;
    for (const Usage& usage : grammar) {
        if (usage.job.empty()) {
            commands.push_back(usage.command);
        }
        usages += bash_case(usage);
    }
    return fmt::format(bash_frame, fmt::arg("commands", fmt::to_string(fmt::join(commands, " "))),
                       fmt::arg("usages", usages));
}

}  // namespace amble::completion
