#pragma once

#include <string>

#include "app/cli/command.hpp"

namespace amble::cli {

std::string general_help();
std::string help_for(const Command& command);

}  // namespace amble::cli
