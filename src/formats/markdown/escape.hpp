#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace amble::markdown {

/// Appends `text[start, end)`, with a backslash before whatever could be read as markup. `text` is
/// a whole paragraph, and markup of ours may stand at `start`, and at `end` unless `text` ends
/// there.
void append_escaped(std::string& out, std::string_view text, std::size_t start, std::size_t end);

/// Appends what goes in a link's parentheses.
void append_destination(std::string& out, std::string_view address);

/// A run of backticks that is longer than any in `code`, and no shorter than `least`.
std::string fence_for(std::string_view code, std::size_t least);

}  // namespace amble::markdown
