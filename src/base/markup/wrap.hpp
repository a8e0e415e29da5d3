#pragma once

#include <string>
#include <string_view>

namespace amble {

/// `text` in lines of at most `width` bytes, unless a word is longer. The first line starts with
/// `lead`, and the others with as many spaces.
std::string wrap_lines(std::string_view lead, std::string_view text, std::size_t width);

}  // namespace amble
