#pragma once

#include "formats/diff/align.hpp"
#include "formats/diff/diff.hpp"

namespace amble::diff {

/// Finds which removed and added lines are versions of each other, and which of their words differ.
void mark_words(Hunk& hunk, StepBudget& budget);

}  // namespace amble::diff
