#pragma once

#include <string>
#include <string_view>

#include "formats/html/encoding.hpp"

namespace amble::html {

bool is_ascii(std::string_view bytes);

/// Valid UTF-8, with U+FFFD for whatever is malformed.
std::string to_utf8(std::string_view bytes, const Encoding& encoding);

/// A URL's query as browsers send it from a page in `encoding`: converted from UTF-8 to that, and
/// with its new bytes percent-encoded. A character that the encoding lacks is sent as `&#NNN;`.
std::string encode_query(std::string_view query, const Encoding& encoding);

}  // namespace amble::html
