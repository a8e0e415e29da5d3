#pragma once

#include <optional>
#include <string_view>

#include "formats/url/url.hpp"

namespace amble::sitemap {

/// Also drops the no-break spaces, zero-width spaces and byte order marks that templates leave.
std::string_view trim_invisible(std::string_view text);

/// Parses trimmed `text`. The protocol requires an absolute URL, so other text is resolved against
/// `base` only if it looks like a path: "undefined" and "not a url" are rejected.
std::optional<Url> read_address(std::string_view text, const std::optional<Url>& base);

}  // namespace amble::sitemap
