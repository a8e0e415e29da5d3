#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "settings/start.hpp"

namespace amble {

struct Seeds {
    std::vector<Start> starts;
    /// For lines that were skipped, each with its number.
    std::vector<std::string> warnings;
};

/// Reads a list of addresses as people have them: one a line, or in a column of a sheet, in any
/// text encoding, perhaps gzipped, with comments, blank rows, a title or a header. Any other line
/// is an error, except that a long list may have one in a hundred. `name` is for messages.
Result<Seeds> parse_seeds(std::string_view bytes, std::string_view name);

}  // namespace amble
