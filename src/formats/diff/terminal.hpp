#pragma once

#include <string>

#include "base/bytes.hpp"
#include "formats/diff/diff.hpp"

namespace amble::diff {

struct TerminalOptions {
    /// Without colour, changes are marked as `[-old-]{+new+}`.
    bool colour = false;
};

/// Shortens `text` to about `longest`. It keeps both ends, since they are next to the edits.
std::string without_middle(std::string_view text, Bytes longest);

/// Each line starts with a sign: `-` removed, `+` added, `~` edited (both versions in one), or a
/// space. Control characters in the texts never reach the terminal.
std::string for_terminal(const Diff& diff, const TerminalOptions& options = {});

}  // namespace amble::diff
