#pragma once

#include <string>
#include <vector>

#include "app/cli/command.hpp"

namespace amble::cli {

/// Runs the command that `words` name, or prints help. Throws `Failure` for bad usage.
Exit run_command_line(std::vector<std::string> words);

}  // namespace amble::cli
