#pragma once

#include <cstddef>
#include <string_view>

#include "base/error.hpp"
#include "formats/dom/css/program.hpp"

namespace amble::dom::css {

/// These two bound the recursion of the parser and of the matcher.
constexpr std::size_t most_compounds = 512;
constexpr std::size_t deepest_brackets = 16;

Result<Program> parse_selectors(std::string_view text);

}  // namespace amble::dom::css
