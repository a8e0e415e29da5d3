#include "formats/robots/directives.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/robots/lines.hpp"
#include "formats/url/byte_set.hpp"

namespace amble::robots {
namespace {

constexpr ByteSet separators = ByteSet().with(" \t\n\f\r,;:\"'");

struct Word {
    std::string_view text;
    /// The separator that follows the word, ignoring white space.
    char ending = ' ';
};

Word take_word(std::string_view& text) {
    Word word{separators.take_until(text)};
    text = trim(text);
    if (!text.empty() && separators.contains(text.front())) {
        word.ending = text.front();
        text = trim(text.substr(1));
    }
    return word;
}

bool takes_a_value(std::string_view label) {
    return starts_with_ignoring_case(label, "max-") ||
           starts_with_ignoring_case(label, "unavailable");
}

bool addresses_us(std::string_view name, std::string_view token) {
    return name == "*" || equals_ignoring_case(name, "robots") || has_leading_token(name, token);
}

void add_word(Directives& directives, std::string_view word) {
    const bool none = equals_ignoring_case(word, "none");
    directives.nofollow |= none || equals_ignoring_case(word, "nofollow");
    directives.noindex |= none || equals_ignoring_case(word, "noindex");
    directives.noarchive |= equals_ignoring_case(word, "noarchive");
    directives.noai |= equals_ignoring_case(word, "noai");
    directives.noimageai |= equals_ignoring_case(word, "noimageai");
}

}  // namespace

void Directives::add_header(std::string_view value, std::string_view token) {
    bool for_us = true;
    while (!value.empty()) {
        const Word word = take_word(value);
        if (word.ending != ':') {
            add_word(*this, for_us ? word.text : "");
        } else if (takes_a_value(word.text)) {
            take_word(value);  // The "none" of "max-image-preview: none" is no directive.
        } else if (std::ranges::any_of(word.text, is_alpha) || word.text == "*") {
            // Digits alone are part of the time in an unavailable_after date.
            for_us = addresses_us(word.text, token);
        }
    }
}

void Directives::add_meta(std::string_view name, std::string_view content, std::string_view token) {
    name = trim(name);
    if (equals_ignoring_case(name, "robots") || equals_ignoring_case(name, token)) {
        add_header(content, token);
    }
}

bool rel_is_nofollow(std::string_view rel) {
    while (!rel.empty()) {
        if (equals_ignoring_case(take_word(rel).text, "nofollow")) {
            return true;
        }
    }
    return false;
}

}  // namespace amble::robots
