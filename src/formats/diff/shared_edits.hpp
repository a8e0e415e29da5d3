#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "formats/diff/diff.hpp"

namespace amble::diff {

/// The changes that exactly these pages have in common, such as the lines of a new menu.
struct SharedEdit {
    /// The changed lines as all of the pages have them, without context.
    Diff example;
    /// Indices into the list of diffs, in order.
    std::vector<std::size_t> pages;
};

/// For display only: these diffs omit lines, so they cannot be applied.
struct SortedEdits {
    /// Those with the most pages first.
    std::vector<SharedEdit> shared;
    /// Each page's diff without the shared edits; it may be empty.
    std::vector<Diff> own;
};

/// Finds the edits that at least `fewest_pages` pages have: the same line removed, added, or
/// edited in the same way, so that an example is true of each page. Time is about linear.
SortedEdits find_shared_edits(std::span<const Diff> pages, std::size_t fewest_pages = 2);

}  // namespace amble::diff
