#pragma once

#include <string>
#include <string_view>

namespace amble::html {

/// The type in a Content-Type header's value, in lower case and without parameters. Empty if there
/// is none. Of repeated headers joined by commas the last counts, as the Fetch Standard has it.
std::string media_type(std::string_view content_type);
/// Its `charset` parameter, unquoted, or empty.
std::string charset_parameter(std::string_view content_type);

constexpr std::string_view xhtml_type = "application/xhtml+xml";

/// `media_type` is what the function of that name returns.
bool is_html_type(std::string_view media_type);

/// Whether a reply that names no type starts as HTML does.
bool looks_like_html(std::string_view bytes);

/// The media type that the first bytes leave no doubt of, or nothing.
std::string_view sniff_type(std::string_view bytes);

/// Whether a body is a page, for every job: it is sent as HTML and is not plainly something else,
/// or it has no type and looks like HTML.
bool is_html(std::string_view media_type, std::string_view bytes);

}  // namespace amble::html
