#include "results/search/words.hpp"

#include <unicode/uchar.h>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::search {
namespace {

constexpr std::string_view zero_width_space = "\u200b";

/// Korean has spaces, but joins particles to its words.
bool is_written_unspaced(char32_t c) {
    if (c < 0xe00) {
        return false;
    }
    switch (u_getIntPropertyValue(static_cast<UChar32>(c), UCHAR_LINE_BREAK)) {
        case U_LB_IDEOGRAPHIC:
        case U_LB_CONDITIONAL_JAPANESE_STARTER:
        case U_LB_NONSTARTER:
        case U_LB_COMPLEX_CONTEXT:
        case U_LB_H2:
        case U_LB_H3:
            return true;
        default:
            return false;
    }
}

/// A soft hyphen or word joiner would split its word, and a variation selector join the next.
bool is_invisible_mark(char32_t c) {
    return c == 0xad || c == 0x2060 || (c >= 0xfe00 && c <= 0xfe0f);
}

}  // namespace

std::string for_tokenizer(std::string_view text) {
    const std::string line = printable(text);
    std::string prepared;
    prepared.reserve(line.size());
    bool last_was_unspaced = false;
    for (std::string_view rest = line; !rest.empty();) {
        const char32_t c = take_code_point(rest);
        if (is_invisible_mark(c)) {
            continue;
        }
        const bool is_unspaced = is_written_unspaced(c);
        if (std::exchange(last_was_unspaced, is_unspaced) || is_unspaced) {
            prepared += zero_width_space;
        }
        append_utf8(prepared, c);
    }
    return prepared;
}

std::string for_reading(std::string_view text) {
    std::string plain;
    for (auto at = text.find(zero_width_space); at != std::string_view::npos;
         at = text.find(zero_width_space)) {
        plain += text.substr(0, at);
        text.remove_prefix(at + zero_width_space.size());
    }
    return plain.append(text);
}

bool has_a_word(std::string_view text) {
    while (!text.empty()) {
        if (u_isalnum(static_cast<UChar32>(take_code_point(text))) != 0) {
            return true;
        }
    }
    return false;
}

}  // namespace amble::search
