#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "formats/diff/diff.hpp"

namespace amble::diff {

/// A run of lines that differ, by their indices from 0 in each text. The ends are exclusive.
struct Replacement {
    std::uint32_t old_start = 0;
    std::uint32_t old_end = 0;
    std::uint32_t new_start = 0;
    std::uint32_t new_end = 0;
};

struct UnifiedOptions {
    std::string_view old_label = "old";
    std::string_view new_label = "new";
    std::size_t context = default_context;
    /// Called once for each, in order. What it gives follows the hunk's "@@", as with `diff -p`.
    /// Runs with different headings get different hunks.
    std::function<std::string(const Replacement&)> heading_of{};
};

/// A diff that `patch` accepts, or nothing if the texts are the same. Lines end at LF. A last line
/// that lacks one differs from the same line with one, so give each text its last line end.
std::string unified(std::string_view old_text, std::string_view new_text,
                    const UnifiedOptions& options = {});

/// The diff with only the changed lines that `keeps` takes, by their kind and number. It is for
/// display, and cannot be applied. Empty if none is left, or if it is malformed.
std::string select_lines(std::string_view text, bool with_headings,
                         const std::function<bool(const Line&)>& keeps);

/// Reads the unified diff of one text, and marks the changed words.
Result<Diff> parse_unified(std::string_view text);

}  // namespace amble::diff
