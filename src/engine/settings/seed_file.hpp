#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/settings/start.hpp"

namespace amble {

struct Seeds {
    std::vector<Start> starts;
    /// For lines that were skipped, each with its number.
    std::vector<std::string> warnings;
};

/// Reads a list of addresses as people have them: one a line, or in a column of a sheet, in any
/// text encoding, perhaps gzipped, with comments, blank rows, a title or a header. Any other line
/// is skipped, and a file with no address is an error. `name` is for messages.
Result<Seeds> parse_seeds(std::string_view bytes, std::string_view name);

/// The text of a list that may be gzipped, or in UTF-16. A file of another kind is an error.
Result<std::string> text_of_list(std::string_view bytes, std::string_view name);
/// Pasted text brings spaces that are not ASCII's, and joined files bring byte order marks.
std::string with_plain_spaces(std::string_view line);

}  // namespace amble
