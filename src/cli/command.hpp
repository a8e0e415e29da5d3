#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "settings/config.hpp"

namespace amble::cli {

enum class Exit { done = 0, answer_is_no = 1, bad_usage = 2, not_done = 3, interrupted = 130 };

/// What followed a command's name.
struct Invocation {
    std::vector<std::string> arguments;
    Table flags;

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
};

// A file each.
Command checks_command();
Command crawl_command();
Command diff_command();
Command export_command();
Command history_command();
Command inspect_command();
Command prune_command();
Command robots_command();
Command sitemap_command();
Command watch_command();

/// In the order of `--help`.
const std::vector<Command>& commands();

/// Throws unless there is exactly one argument, which `what` describes.
const std::string& only_argument(const Invocation& invocation, std::string_view what);

}  // namespace amble::cli
