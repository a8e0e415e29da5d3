#pragma once

#include <string>
#include <string_view>

namespace amble::sitemap {

/// The Char production of XML 1.0.
constexpr bool is_xml_character(char32_t c) {
    return c == '\t' || c == '\n' || c == '\r' || (c >= 0x20 && c <= 0xd7ff) ||
           (c >= 0xe000 && c <= 0xfffd) || (c >= 0x10000 && c <= 0x10ffff);
}

/// Consumes an ampersand, with any character reference that it starts, and appends it as
/// well-formed XML. Common HTML entity names are understood. A reference needs its semicolon, so
/// "?a=1&copy=2" keeps its meaning.
void repair_reference(std::string_view& text, std::string& out);

}  // namespace amble::sitemap
