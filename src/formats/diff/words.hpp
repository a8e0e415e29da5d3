#pragma once

#include <string_view>
#include <vector>

namespace amble::diff {

/// Appends the units in which a change is marked: words, numbers ("1,299.50"), punctuation marks,
/// and single characters of the scripts that put no spaces between words. Spaces are left out.
void split_words(std::string_view text, std::vector<std::string_view>& words);

}  // namespace amble::diff
