#include "formats/markdown/escape.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace amble::markdown {
namespace {

/// Whether `text`, which starts with "&", could be read as a character reference.
bool starts_reference(std::string_view text) {
    constexpr std::size_t longest = 34;
    text = text.substr(1, longest);
    const auto* const end =
        std::ranges::find_if_not(text, [](char c) { return is_alnum(c) || c == '#'; });
    return end != text.begin() && end != text.end() && *end == ';';
}

/// Whether the "." or ")" at `at` would end the number of a list's item.
bool ends_item_number(std::string_view text, std::size_t at) {
    constexpr std::size_t most_digits = 9;
    std::size_t start = at;
    while (start > 0 && at - start < most_digits && is_digit(text[start - 1])) {
        --start;
    }
    return start < at && (start == 0 || text[start - 1] == '\n') &&
           (at + 1 == text.size() || is_space(text[at + 1]));
}

class Escaper {
public:
    Escaper(std::string_view text, std::size_t start, std::size_t end)
        : text_(text), start_(start), end_(end) {}

    bool needs_backslash(std::size_t at) {
        const std::string_view before = text_.substr(start_, at - start_);
        const bool is_in_address = (text_[at] == ':' && text_.substr(at).starts_with("://")) ||
                                   (text_[at] == '.' && before.size() >= 3 &&
                                    equals_ignoring_case(before.substr(before.size() - 3), "www"));
        return is_markup(at) || (is_in_address && !is_plain_word(at));
    }

private:
    bool is_markup(std::size_t at) const {
        const bool starts_line = at == 0 || text_[at - 1] == '\n';
        const bool is_last = at + 1 == end_;
        switch (text_[at]) {
            case '\\':
            case '*':
            case '`':
            case '[':
            case ']':
            case '~':
                return true;
            case '_':
                return at == start_ || is_last || !is_alnum(text_[at - 1]) ||
                       !is_alnum(text_[at + 1]);
            case '<':
                return is_last || text_[at + 1] != ' ';
            case '&':
                return starts_reference(text_.substr(at));
            case '#':
            case '+':
            case '-':
            case ':':
            case '=':
            case '>':
            case '|':
                return starts_line;
            case '.':
            case ')':
                return ends_item_number(text_, at);
            default:
                return false;
        }
    }

    /// GitHub makes a link of a bare address, and takes all up to the next space for part of it.
    /// That is harmless unless there is a backslash or markup of ours before that space.
    bool is_plain_word(std::size_t at) {
        if (at >= word_end_) {
            is_plain_word_ = true;
            for (word_end_ = at; word_end_ < end_ && !is_space(text_[word_end_]); ++word_end_) {
                is_plain_word_ = is_plain_word_ && !is_markup(word_end_);
            }
            is_plain_word_ = is_plain_word_ && (word_end_ < end_ || end_ == text_.size());
        }
        return is_plain_word_;
    }

    std::string_view text_;
    std::size_t start_;
    std::size_t end_;
    std::size_t word_end_ = 0;
    bool is_plain_word_ = false;
};

}  // namespace

void append_escaped(std::string& out, std::string_view text, std::size_t start, std::size_t end) {
    Escaper escaper(text, start, end);
    for (std::size_t at = start; at < end; ++at) {
        if (text[at] == '\n') {
            out += "  ";
        } else if (!is_alnum(text[at]) && text[at] != ' ' && escaper.needs_backslash(at)) {
            out += '\\';
        }
        out += text[at];
    }
}

void append_destination(std::string& out, std::string_view address) {
    for (std::size_t at = 0; at < address.size(); ++at) {
        const char c = address[at];
        if (is_control(c) || std::string_view(" \"<>\\`|").contains(c)) {
            out += fmt::format("%{:02X}", static_cast<unsigned char>(c));
        } else if (c == '&' && starts_reference(address.substr(at))) {
            out += "&amp;";
        } else {
            out.append(c == '(' || c == ')' ? 1 : 0, '\\').push_back(c);
        }
    }
}

std::string fence_for(std::string_view code, std::size_t least) {
    std::size_t run = 0;
    for (const char c : code) {
        run = c == '`' ? run + 1 : 0;
        least = std::max(least, run + 1);
    }
    std::string fence(least, '`');
    return fence;
}

}  // namespace amble::markdown
