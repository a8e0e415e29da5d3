#pragma once

#include <string>
#include <string_view>

namespace amble {

constexpr char32_t replacement_character = 0xfffd;
constexpr std::string_view utf8_bom = "\xef\xbb\xbf";

constexpr bool is_utf8_continuation(char c) {
    return (static_cast<unsigned char>(c) & 0xc0) == 0x80;
}

void append_utf8(std::string& text, char32_t code_point);

/// Takes one character off the front of non-empty `text`. A malformed sequence reads as U+FFFD,
/// and takes as many bytes as the Encoding Standard says.
char32_t take_code_point(std::string_view& text);

bool is_valid_utf8(std::string_view text);
/// `text` with each malformed sequence replaced by U+FFFD.
std::string to_valid_utf8(std::string_view text);

/// The contents of a text file as editors save it, without its byte order mark: UTF-16 is
/// converted to UTF-8, and any other bytes stay as they are.
std::string decode_text_file(std::string_view bytes);

}  // namespace amble
