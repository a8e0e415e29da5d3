#pragma once

#include <string_view>
#include <vector>

#include "formats/diff/align.hpp"
#include "formats/diff/diff.hpp"

namespace amble::diff {

/// Appends the units in which a change is marked: words, numbers ("1,299.50"), punctuation marks,
/// and single characters of the scripts that put no spaces between words. Spaces are left out.
void split_words(std::string_view text, std::vector<std::string_view>& words);

/// Finds which removed and added lines are versions of each other, and which of their words differ.
void mark_words(Hunk& hunk, StepBudget& budget);

}  // namespace amble::diff
