#pragma once

#include <string>

#include "cli/command.hpp"

namespace amble::cli {

std::string general_help();
std::string help_for(const Command& command);

}  // namespace amble::cli
