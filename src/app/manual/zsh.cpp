#include <fmt/format.h>

#include "app/manual/grammar.hpp"
#include "base/text.hpp"

namespace amble::completion {
namespace {

constexpr std::string_view zsh_frame = R"sh(#compdef amble
# Written by `amble completions zsh`.

_amble() {{
    if ((CURRENT == 2)); then
        local -a amble_commands=(
{commands}        )
        if [[ $PREFIX == -* ]]; then
            compadd -- --help --version
        else
            _describe command amble_commands
        fi
        return
    fi

    local usage="$words[2] "
    ((CURRENT == 3)) || usage+=$words[3]
    shift words
    ((CURRENT--))
    case $usage in
{usages}    esac
}}

# It may be loaded from $fpath, or sourced.
if [[ $funcstack[1] == _amble ]]; then
    _amble "$@"
else
    compdef _amble amble
fi
)sh";

/// For a part of a specification of `_arguments`.
std::string zsh_escaped(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        if (std::string_view("\\[]:").contains(c)) {
            escaped += '\\';
        }
        escaped += c;
    }
    return escaped;
}

std::string zsh_action(const Offer& offer) {
    switch (offer.paths) {
        case Offer::Paths::files:
            return "_files";
        case Offer::Paths::folders:
            return "_files -/";
        case Offer::Paths::programs:
            return "_command_names -e";
        default:
            // Even with no words: a mere message would keep zsh from inserting a flag.
            return fmt::format("({})", fmt::join(offer.words, " "));
    }
}

std::string zsh_specification(const Flag& flag) {
    const bool has_value = !flag.value_name.empty();
    return fmt::format(
        "{}--{}{}[{}]{}", flag.is_repeatable ? "*" : "", flag.name, has_value ? "=" : "",
        zsh_escaped(flag.help),
        has_value ? fmt::format(":{}:{}", zsh_escaped(flag.value_name), zsh_action(flag.value))
                  : "");
}

std::string zsh_case(const Usage& usage) {
    std::string text =
        usage.job.empty()
            ? fmt::format("    '{} '*)\n", usage.command)
            : fmt::format("    '{} {}')\n        shift words\n        ((CURRENT--))\n",
                          usage.command, usage.job);
    text += "        _arguments -S '(- *)--help[Show its flags and examples]'";
    std::vector<std::string> specifications;
    specifications.reserve(usage.flags.size() + 1);
    for (const Flag& flag : usage.flags) {
        specifications.push_back(zsh_specification(flag));
    }
    specifications.push_back(
        fmt::format("{}:argument:{}", usage.takes_many ? "*" : "1", zsh_action(usage.arguments)));
    for (const std::string& specification : specifications) {
        text += " \\\n            " + for_shell(specification);
    }
    return text + "\n        ;;\n";
}

}  // namespace

std::string zsh_script(const Grammar& grammar) {
    std::string commands;
    std::string usages;
    for (const Usage& usage : grammar) {
        if (usage.job.empty()) {
            commands += fmt::format("            {}\n",
                                    for_shell(fmt::format("{}:{}", usage.command, usage.summary)));
        }
        usages += zsh_case(usage);
    }
    return fmt::format(zsh_frame, fmt::arg("commands", commands), fmt::arg("usages", usages));
}

}  // namespace amble::completion
