#include "base/markup/escape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble {
namespace {

/// The Char production of XML 1.0. Decoding has already replaced surrogates.
bool is_xml_character(char32_t c) {
    return c < 0x20 ? c == '\t' || c == '\n' || c == '\r' : c != 0xfffe && c != 0xffff;
}

std::string_view entity_for(char32_t c) {
    switch (c) {
        case '&':
            return "&amp;";
        case '<':
            return "&lt;";
        case '>':
            return "&gt;";
        case '"':
            return "&quot;";
        case '\'':
            return "&#39;";
        default:
            return {};
    }
}

}  // namespace

void append_escaped_markup(std::string& out, std::string_view text) {
    while (!text.empty()) {
        const char32_t c = take_code_point(text);
        if (const std::string_view entity = entity_for(c); !entity.empty()) {
            out += entity;
        } else if (is_xml_character(c)) {
            append_utf8(out, c);
        }
    }
}

std::string escape_markup(std::string_view text) {
    std::string escaped;
    escaped.reserve(text.size());
    append_escaped_markup(escaped, text);
    return escaped;
}

std::string json_for_script(std::string_view json) {
    std::string safe;
    safe.reserve(json.size());
    // In JSON a "<" can only be inside a string. Both "</script" and "<!--" need one.
    for (const char c : json) {
        if (c == '<') {
            safe += "\\u003c";
        } else {
            safe += c;
        }
    }
    return safe;
}

bool is_safe_link(std::string_view url) {
    const bool is_web =
        starts_with_ignoring_case(url, "http://") || starts_with_ignoring_case(url, "https://");
    return is_web && std::ranges::none_of(url, [](char c) { return is_control(c) || c == ' '; });
}

std::string html_link(std::string_view url, std::string_view text) {
    if (!is_safe_link(url)) {
        return escape_markup(text);
    }
    return fmt::format(R"(<a href="{}" rel="noreferrer">{}</a>)", escape_markup(url),
                       escape_markup(text));
}

}  // namespace amble
