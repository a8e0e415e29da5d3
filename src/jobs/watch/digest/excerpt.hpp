#pragma once

#include <cstddef>

#include "formats/diff/diff.hpp"

// Bounding a diff for display. A page's text can be one line of megabytes.
namespace amble {

struct ExcerptLimits {
    /// As `diff::paired_rows` counts them.
    std::size_t rows = 0;
    /// Unchanged lines kept on each side of a change.
    std::size_t context = 0;
    /// A line is cut after this many edits.
    std::size_t edits_a_line = 0;
    /// In bytes. A longer span of a line, changed or not, is shortened in the middle.
    std::size_t longest_span = 0;
};

struct Excerpt {
    /// For display only: it cannot be applied.
    diff::Diff diff;
    /// Changed rows that were left out.
    std::size_t more_rows = 0;
};

Excerpt excerpt_of(const diff::Diff& whole, const ExcerptLimits& limits);

}  // namespace amble
