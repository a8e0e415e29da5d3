#pragma once

#include <string_view>

#include "engine/store/workspace.hpp"

// The exports that are for replay tools.
namespace amble::cli {

/// "wacz" or "cdxj", in any case.
bool names_archives(std::string_view what);
void print_archives(std::string_view what, Workspace& workspace, bool adds_text);

}  // namespace amble::cli
