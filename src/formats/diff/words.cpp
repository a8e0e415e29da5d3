#include "formats/diff/words.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::diff {
namespace {

struct CodeRange {
    char32_t first;
    char32_t last;
};

constexpr char32_t joiner = 0x200d;

constexpr auto attached = std::to_array<CodeRange>({
    {0x0300, 0x036f},    // accents
    {0x0e31, 0x0e31},    // Thai vowels and tones
    {0x0e33, 0x0e3a},    //
    {0x0e47, 0x0e4e},    //
    {0x0eb1, 0x0eb1},    // Lao's
    {0x0eb3, 0x0ebc},    //
    {0x0ec8, 0x0ece},    //
    {0x102b, 0x103e},    // Myanmar's
    {0x17b4, 0x17d3},    // Khmer's
    {0x200c, joiner},    // joiners
    {0x20d0, 0x20ff},    // marks for symbols
    {0x3099, 0x309a},    // kana voicing
    {0xfe00, 0xfe0f},    // variation selectors
    {0x1f3fb, 0x1f3ff},  // skin tones
    {0xe0020, 0xe01ef},  // tags, and more variation selectors
});

constexpr auto standing_alone = std::to_array<CodeRange>({
    {0x0080, 0x00bf},    // Latin-1 punctuation and symbols
    {0x060c, 0x060c},    // Arabic comma
    {0x0964, 0x0965},    // Indic full stops
    {0x0e00, 0x0eff},    // Thai and Lao
    {0x1000, 0x109f},    // Myanmar
    {0x1780, 0x17ff},    // Khmer
    {0x2000, 0x2bff},    // punctuation and symbols
    {0x2e00, 0x9fff},    // Chinese and Japanese
    {0xf900, 0xfaff},    // more ideographs
    {0xfe30, 0xfe6f},    // their punctuation
    {0xff00, 0xffff},    // full-width and half-width forms
    {0x1f000, 0x1f1e5},  // emoji, but for the letters that pair into flags
    {0x1f200, 0x3ffff},  // more emoji, and rare ideographs
});

bool is_in(std::span<const CodeRange> ranges, char32_t c) {
    return c >= ranges.front().first && std::ranges::any_of(ranges, [c](const CodeRange& range) {
               return c >= range.first && c <= range.last;
           });
}

bool is_letter_or_digit(char32_t c) {
    return c < 0x80 ? is_alnum(static_cast<char>(c)) || c == '_' : !is_in(standing_alone, c);
}

bool is_ascii_digit(char32_t c) {
    return c >= '0' && c <= '9';
}

/// Whether `c`, between `previous` and `rest`, is the point in "2.5" or the apostrophe in "it's".
bool links(char32_t previous, char32_t c, std::string_view rest) {
    if (rest.empty()) {
        return false;
    }
    if (c == '.' || c == ',') {
        return is_ascii_digit(previous) && is_digit(rest.front());
    }
    return (c == '\'' || c == U'’') && is_alpha(rest.front());
}

/// Takes a word off the front of `text`, which starts with no space.
std::string_view take_word(std::string_view& text) {
    const char* start = text.data();
    char32_t previous = take_code_point(text);
    const bool is_word = is_letter_or_digit(previous);
    while (!text.empty() && !is_space(text.front())) {
        std::string_view rest = text;
        const char32_t c = take_code_point(rest);
        const bool continues = is_word && (is_letter_or_digit(c) || links(previous, c, rest));
        if (!continues && previous != joiner && !is_in(attached, c)) {
            break;
        }
        previous = c;
        text = rest;
    }
    return {start, text.begin()};
}

}  // namespace

void split_words(std::string_view text, std::vector<std::string_view>& words) {
    while (!text.empty()) {
        if (is_space(text.front())) {
            text.remove_prefix(1);
        } else {
            words.push_back(take_word(text));
        }
    }
}

}  // namespace amble::diff
