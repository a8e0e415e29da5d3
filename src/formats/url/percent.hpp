#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "formats/url/byte_set.hpp"

namespace amble {

/// The percent-encode sets of the URL Standard, section 1.3.
namespace encode_set {
inline constexpr ByteSet c0_control = ByteSet().with_range(0x00, 0x1f).with_range(0x7f, 0xff);
inline constexpr ByteSet query = c0_control.with(" \"#<>");
inline constexpr ByteSet special_query = query.with("'");
inline constexpr ByteSet path = query.with("?^`{}");
inline constexpr ByteSet userinfo = path.with("/:;=@[\\]|");
}  // namespace encode_set

/// The characters that mean the same escaped or not (RFC 3986 section 2.3).
constexpr bool is_unreserved(char c) {
    return is_alnum(c) || c == '-' || c == '.' || c == '_' || c == '~';
}

/// Decodes the percent-escape at the start of `text`, if there is one.
constexpr std::optional<char> leading_escape(std::string_view text) {
    if (text.size() < 3 || text[0] != '%' || hex_value(text[1]) < 0 || hex_value(text[2]) < 0) {
        return std::nullopt;
    }
    return static_cast<char>((hex_value(text[1]) * 16) + hex_value(text[2]));
}

/// Appends `byte` as an escape in upper case, such as "%2F".
void append_escape(std::string& out, char byte);
/// Appends `text`, with its members of `set` escaped.
void append_percent_encoded(std::string& out, std::string_view text, const ByteSet& set);

/// Keeps "+", and any "%" that starts no escape. The result may be invalid UTF-8.
std::string percent_decode(std::string_view text);

/// From `start` on, decodes the escapes of unreserved characters and puts the others in upper case.
/// It is idempotent.
void normalize_escapes(std::string& text, std::size_t start);

}  // namespace amble
