#pragma once

#include <string>
#include <string_view>

namespace amble::audit {

/// A page in two forms that can be compared line by line.
struct PageLines {
    /// What a reader sees.
    std::string text;
    /// A line for each start tag and each piece of text. It comes from the tree, so quotes,
    /// entities and optional tags, which a browser respells, make no difference. Empty if there is
    /// no tree.
    std::string markup;
};

PageLines lines_of(std::string_view html);

}  // namespace amble::audit
