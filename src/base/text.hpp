#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Text helpers. Case and white space are ASCII's, whatever the locale.
namespace amble {

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}
constexpr char to_lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
}
constexpr bool is_alpha(char c) {
    return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}
constexpr bool is_alnum(char c) {
    return is_alpha(c) || is_digit(c);
}
/// Space, tab, line feed, form feed or carriage return, as HTML has it.
constexpr bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\f' || c == '\r';
}
constexpr bool is_control(char c) {
    return static_cast<unsigned char>(c) < 0x20 || c == 0x7f;
}
/// 0 to 15, or -1 if `c` is no hex digit.
constexpr int hex_value(char c) {
    if (is_digit(c)) {
        return c - '0';
    }
    return to_lower(c) >= 'a' && to_lower(c) <= 'f' ? to_lower(c) - 'a' + 10 : -1;
}

std::string lowercase(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);
bool starts_with_ignoring_case(std::string_view text, std::string_view prefix);

std::string_view trim(std::string_view text);
/// Trims, and turns each run of white space into one space.
std::string collapse_spaces(std::string_view text);

/// The trimmed, non-empty pieces between any of the `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
/// What stands before and after the first `separator`; everything and nothing if there is none.
std::pair<std::string_view, std::string_view> split_once(std::string_view text, char separator);
/// Takes a line that ends in LF, CR or CRLF off the front of `text`.
std::string_view take_line(std::string_view& text);

/// Text from elsewhere, made safe for one line of a terminal or log: control characters and
/// direction overrides become spaces, and bad UTF-8 becomes U+FFFD.
std::string printable(std::string_view text);
/// `text` cut to at most `most` bytes at a character's edge, with "…" added if it was cut.
std::string shortened(std::string_view text, std::size_t most);
/// For an error message: printable, shortened, and in double quotes.
std::string in_quotes(std::string_view text);

/// `word` as it must be typed in a shell.
std::string for_shell(std::string_view word);

/// "1,234,567"
std::string format_count(std::uint64_t count);
/// "1 page", "1,200 pages"
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace amble
