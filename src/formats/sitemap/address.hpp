#pragma once

#include <optional>
#include <string_view>

#include "formats/url/url.hpp"

namespace amble::sitemap {

/// Also drops the no-break spaces, zero-width spaces and byte order marks that templates leave.
std::string_view trim_invisible(std::string_view text);

/// The URL that trimmed `text` means. The protocol wants it absolute, so other text is resolved
/// only if it looks like a path: "undefined" and "not a url" are not pages.
std::optional<Url> read_address(std::string_view text, const std::optional<Url>& base);

}  // namespace amble::sitemap
