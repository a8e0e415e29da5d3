#pragma once

#include <string_view>

#include "formats/sitemap/reader.hpp"
#include "formats/url/byte_set.hpp"

// Element names, in lower case. Namespaces are ignored, since real files often get them wrong.
namespace amble::sitemap {

constexpr std::size_t longest_name = 64;

inline constexpr ByteSet name_characters =
    ByteSet().with_range('a', 'z').with_range('A', 'Z').with_range('0', '9').with(":_-.");

/// The Char production of XML 1.0.
constexpr bool is_xml_character(char32_t c) {
    return c == '\t' || c == '\n' || c == '\r' || (c >= 0x20 && c <= 0xd7ff) ||
           (c >= 0xe000 && c <= 0xfffd) || (c >= 0x10000 && c <= 0x10ffff);
}

/// The ASCII name that `text` starts with, or its first `longest_name` bytes.
constexpr std::string_view leading_name(std::string_view text) {
    text = text.substr(0, longest_name);
    std::size_t size = 0;
    while (size < text.size() && name_characters.contains(text[size])) {
        ++size;
    }
    return text.substr(0, size);
}

/// "loc" of "image:loc".
constexpr std::string_view local_name(std::string_view name) {
    return name.substr(name.rfind(':') + 1);
}

/// "image:" of "image:loc".
constexpr std::string_view prefix_of(std::string_view name) {
    return name.substr(0, name.rfind(':') + 1);
}

constexpr Kind kind_of_root(std::string_view name) {
    const std::string_view local = local_name(name);
    if (local == "urlset") {
        return Kind::urlset;
    }
    if (local == "sitemapindex") {
        return Kind::index;
    }
    if (local == "rss" || local == "rdf") {
        return Kind::rss;
    }
    return local == "feed" ? Kind::atom : Kind::unknown;
}

constexpr bool is_feed(Kind kind) {
    return kind == Kind::rss || kind == Kind::atom;
}

constexpr bool is_entry(std::string_view name, Kind kind) {
    const std::string_view local = local_name(name);
    if (is_feed(kind)) {
        return local == (kind == Kind::rss ? "item" : "entry");
    }
    return local == "url" || local == "sitemap";
}

}  // namespace amble::sitemap
