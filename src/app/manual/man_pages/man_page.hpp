#pragma once

#include <string>

#include "app/cli/command.hpp"

// Man pages, in the man(7) macros.
namespace amble::manual {

std::string main_page();
std::string command_page(const cli::Command& command);

}  // namespace amble::manual
