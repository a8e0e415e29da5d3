#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace amble::diff {

enum class LineKind : std::uint8_t { context, removed, added };

/// A range of bytes in a line.
struct Range {
    std::uint32_t start = 0;
    std::uint32_t end = 0;

    bool operator==(const Range&) const = default;
};

struct Span {
    std::string_view text;
    bool changed = false;

    bool operator==(const Span&) const = default;
};

struct Line {
    LineKind kind = LineKind::context;
    /// False only for the last line of a text that lacks its line end.
    bool has_line_end = true;
    /// From 1, or 0 on the side that does not have the line.
    std::uint32_t old_number = 0;
    std::uint32_t new_number = 0;
    /// If the line was edited rather than just removed or added, the number of its other version,
    /// which is in the same hunk. Otherwise 0.
    std::uint32_t counterpart = 0;
    /// Without its line end.
    std::string text{};
    /// The changed ranges of an edited line, in order. They pair up by index with those of its
    /// counterpart, so an insertion is paired with an empty range.
    std::vector<Range> edits{};

    std::string_view slice(Range range) const {
        return std::string_view(text).substr(range.start, range.end - range.start);
    }
    /// All of `text`, in pieces that are not empty. A line with no counterpart is one piece.
    std::vector<Span> spans() const;

    bool operator==(const Line&) const = default;
};

/// Changed lines and their context. In each run of changed lines the removed ones come first.
struct Hunk {
    /// The number that the hunk's first line has, or would have, on each side.
    std::uint32_t old_start = 1;
    std::uint32_t new_start = 1;
    /// What the changes stand under, or empty.
    std::string heading{};
    std::vector<Line> lines{};

    bool operator==(const Hunk&) const = default;
};

/// Empty if the texts are the same.
using Diff = std::vector<Hunk>;

constexpr std::size_t default_context = 3;

/// Compares by line, and marks the changed words. Time and memory are about linear: where the
/// shortest diff would cost more, this is a longer one that is still correct.
Diff compare(std::string_view old_text, std::string_view new_text,
             std::size_t context = default_context);

/// A row of a side-by-side view. It points into its hunk, and a side with no line is null.
struct Row {
    const Line* left = nullptr;
    const Line* right = nullptr;

    /// Whether the two are versions of one line, and not just neighbours.
    bool is_edit() const { return left != nullptr && right != nullptr && left->counterpart != 0; }
};

/// Context is on both sides, and an edited line stands opposite its counterpart.
std::vector<Row> paired_rows(const Hunk& hunk);

struct LineCounts {
    std::size_t removed = 0;
    std::size_t added = 0;
};

LineCounts count_lines(const Diff& diff);

}  // namespace amble::diff
