#pragma once

#include <string>
#include <string_view>
#include <vector>

// A command line, as much of it as a shell needs to complete it.
namespace amble::completion {

/// What may stand in one place. Words are plain: none needs quoting.
struct Offer {
    enum class Paths { none, files, folders, programs };

    Paths paths = Paths::none;
    std::vector<std::string_view> words;
};

struct Flag {
    std::string_view name;
    /// Empty for a switch.
    std::string_view value_name;
    std::string_view help;
    bool is_repeatable = false;
    Offer value;
};

/// What may follow a command, or a command and the job that it takes.
struct Usage {
    std::string_view command;
    /// Empty for the command alone.
    std::string_view job;
    std::string_view summary;
    std::vector<Flag> flags;
    Offer arguments;
    bool takes_many = false;
};

/// A command's usages with a job come before the one without.
using Grammar = std::vector<Usage>;

// Each gives a script that may be installed, or read by a running shell.
std::string bash_script(const Grammar& grammar);
std::string zsh_script(const Grammar& grammar);
std::string fish_script(const Grammar& grammar);

}  // namespace amble::completion
