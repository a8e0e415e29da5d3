#pragma once

#include "diff/align.hpp"
#include "diff/diff.hpp"

namespace amble::diff {

/// Finds which removed and added lines are versions of each other, and which of their words differ.
void mark_words(Hunk& hunk, Effort& effort);

}  // namespace amble::diff
