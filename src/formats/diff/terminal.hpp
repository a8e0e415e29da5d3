#pragma once

#include <cstddef>
#include <limits>
#include <string>

#include "base/bytes.hpp"
#include "formats/diff/diff.hpp"

namespace amble::diff {

struct TerminalOptions {
    /// Without colour, changes are marked as `[-old-]{+new+}`.
    bool colour = false;
    /// Past this, one last line says how many more changed lines there are.
    std::size_t most_lines = std::numeric_limits<std::size_t>::max();
    /// Longer stretches of a line, changed or not, lose their middles.
    Bytes longest_span = Bytes::unlimited();
};

/// A stretch of a line, cut to about `longest`. It keeps both ends, which are next to the edits.
std::string without_middle(std::string_view text, Bytes longest);

/// Each line starts with a sign: `-` removed, `+` added, `~` edited (both versions in one), or a
/// space. Nothing in the texts can steer the terminal.
std::string for_terminal(const Diff& diff, const TerminalOptions& options = {});

}  // namespace amble::diff
