#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace amble::search {

/// Stands before and after each match. Indexed text has no control characters.
constexpr char match_mark = '\x01';

/// The stretch of `marked` that has the most different matches, as `Hit::snippet` has it. FTS5's
/// own takes quadratic time on a page that is full of the word.
std::vector<std::string> snippet_of(std::string_view marked);

}  // namespace amble::search
