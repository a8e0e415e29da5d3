#include "formats/dom/css/scanner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::dom::css {
namespace {

bool starts_name(char c) {
    return is_alpha(c) || c == '_' || c == '\\' || static_cast<unsigned char>(c) >= 0x80;
}

bool continues_name(char c) {
    return starts_name(c) || is_digit(c) || c == '-';
}

}  // namespace

char Scanner::peek(std::size_t ahead) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
}

bool Scanner::take(std::string_view expected) {
    const bool is_next = starts_with_ignoring_case(text_.substr(at_), expected);
    at_ += is_next ? expected.size() : 0;
    return is_next;
}

void Scanner::expect(std::string_view expected, std::string_view remedy) {
    if (!take(expected)) {
        fail_expecting(in_quotes(expected), remedy);
    }
}

void Scanner::skip_comments() {
    while (take("/*")) {
        const std::size_t end = text_.find("*/", at_);
        if (end == std::string_view::npos) {
            fail_at(at_ - 2, "the comment is not closed", "end it with */");
        }
        at_ = end + 2;
    }
}

bool Scanner::skip_spaces() {
    bool skipped = false;
    for (skip_comments(); is_space(peek()); skip_comments()) {
        ++at_;
        skipped = true;
    }
    return skipped;
}

bool Scanner::at_name() const {
    return starts_name(peek()) || (peek() == '-' && (starts_name(peek(1)) || peek(1) == '-'));
}

std::string Scanner::take_name(std::string_view what) {
    if (is_digit(peek())) {
        fail_at(at_, fmt::format("{} cannot start with a digit", what),
                R"(match the attribute instead, as in [id="1st"] or [class~="1st"])");
    }
    if (!at_name()) {
        fail_expecting(what, "write one, with a backslash before any punctuation in it");
    }
    return take_name_characters();
}

std::string Scanner::take_name_characters() {
    std::string name;
    while (continues_name(peek())) {
        if (take("\\")) {
            take_escape(name);
        } else {
            name += text_[at_++];
        }
    }
    return name;
}

void Scanner::take_escape(std::string& text) {
    if (at_end()) {
        fail_at(at_ - 1, "nothing follows the backslash", "remove it, or double it");
    }
    if (hex_value(peek()) < 0) {
        text += text_[at_++];
        return;
    }
    char32_t code = 0;
    for (int digits = 0; digits < 6 && hex_value(peek()) >= 0; ++digits) {
        code = code * 16 + static_cast<char32_t>(hex_value(text_[at_++]));
    }
    if (!take("\r\n") && is_space(peek())) {
        ++at_;
    }
    const bool is_character = code != 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    append_utf8(text, is_character ? code : replacement_character);
}

std::string Scanner::take_value() {
    const char quote = peek();
    if (quote != '"' && quote != '\'') {
        // CSS wants quotes round a number, but [colspan=2] can mean only one thing.
        if (!continues_name(quote)) {
            fail_expecting("a value", "put the value in quotes");
        }
        return take_name_characters();
    }
    const std::size_t start = at_++;
    std::string value;
    while (peek() != quote) {
        if (at_end()) {
            fail_at(start, "the quote is not closed", "add the closing quote");
        }
        if (!take("\\")) {
            value += text_[at_++];
        } else if (!take("\n")) {
            take_escape(value);
        }
    }
    ++at_;
    return value;
}

std::optional<std::int64_t> Scanner::take_digits() {
    if (!is_digit(peek())) {
        return std::nullopt;
    }
    constexpr std::int64_t largest = std::numeric_limits<std::int32_t>::max();
    std::int64_t number = 0;
    while (is_digit(peek())) {
        number = std::min((number * 10) + (text_[at_++] - '0'), largest);
    }
    return number;
}

void Scanner::fail_at(std::size_t position, std::string_view cause, std::string_view remedy) const {
    const auto characters_before = std::ranges::count_if(
        text_.substr(0, position), [](char c) { return !is_utf8_continuation(c); });
    const std::string place = position >= text_.size()
                                  ? "at its end"
                                  : fmt::format("at character {}", characters_before + 1);
    throw Failure(bad_input(fmt::format("bad selector {} {}: {}", in_quotes(text_), place, cause),
                            std::string(remedy)));
}

void Scanner::fail_expecting(std::string_view what, std::string_view remedy) const {
    if (at_end()) {
        fail_at(at_, fmt::format("expected {}", what), remedy);
    }
    std::string_view rest = text_.substr(at_);
    std::string found;
    append_utf8(found, take_code_point(rest));
    fail_at(at_, fmt::format("expected {}, not {}", what, in_quotes(found)), remedy);
}

}  // namespace amble::dom::css
