#pragma once

#include <string_view>

#include "formats/url/url.hpp"

namespace amble {

/// What a file's extension suggests. Only the reply can tell: "/wiki/Node.js" is a page.
enum class SuffixKind {
    /// Any extension that is not listed, or none.
    page,
    /// A document, an image, data, a style sheet or a script.
    file,
    /// An archive, an installer, audio or video.
    bulky,
};

/// "JPG" for "/photo.JPG". Empty if the last segment has none.
std::string_view suffix_of(const Url& url);
/// In any case.
SuffixKind kind_of_suffix(std::string_view suffix);

/// Whether the path has the extension of a file that is not a web page, such as "/photo.JPG".
bool has_non_page_suffix(const Url& url);

}  // namespace amble
