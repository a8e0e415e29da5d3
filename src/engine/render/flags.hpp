#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace amble::render {

/// The command-line flags of a browser that renders other people's pages.
std::vector<std::string> rendering_flags(std::string_view user_agent);

}  // namespace amble::render
