#pragma once

#include <string_view>

#include "formats/html/encoding.hpp"

// What a document's own markup says of its encoding. Null where it names no known one.
namespace amble::html {

/// From a `meta` element in the first 1,024 bytes, or later in the head.
const Encoding* encoding_in_meta(std::string_view bytes);
/// From `<?xml ... encoding="..."?>` at the very start.
const Encoding* encoding_in_xml_declaration(std::string_view bytes);

}  // namespace amble::html
