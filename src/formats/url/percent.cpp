#include "formats/url/percent.hpp"

namespace amble {
namespace {

constexpr std::string_view hex_digits = "0123456789ABCDEF";

char high_digit(char byte) {
    return hex_digits[static_cast<unsigned char>(byte) / 16];
}

char low_digit(char byte) {
    return hex_digits[static_cast<unsigned char>(byte) % 16];
}

/// Whether `next` could join a stray "%" at the end of `before` into an escape that the author
/// never wrote: "%%361" must not turn into "%61", which is "a".
bool could_form_escape(std::string_view before, char next) {
    if (!before.empty() && hex_value(before.back()) >= 0) {
        before.remove_suffix(1);
    }
    return hex_value(next) >= 0 && before.ends_with('%');
}

}  // namespace

void append_escape(std::string& out, char byte) {
    out += '%';
    out += high_digit(byte);
    out += low_digit(byte);
}

void append_percent_encoded(std::string& out, std::string_view text, const ByteSet& set) {
    out += set.take_until(text);
    for (const char c : text) {
        if (set.contains(c)) {
            append_escape(out, c);
        } else {
            out += c;
        }
    }
}

std::string percent_decode(std::string_view text) {
    std::string decoded;
    decoded.reserve(text.size());
    while (!text.empty()) {
        const std::optional<char> escaped = leading_escape(text);
        decoded += escaped.value_or(text.front());
        text.remove_prefix(escaped ? 3 : 1);
    }
    return decoded;
}

void normalize_escapes(std::string& text, std::size_t start) {
    // In place: the text only shrinks, so the write position never passes the read position.
    std::string_view rest = std::string_view(text).substr(start);
    std::size_t kept = start;
    while (!rest.empty()) {
        const std::optional<char> escaped = leading_escape(rest);
        const char byte = escaped.value_or(rest.front());
        rest.remove_prefix(escaped ? 3 : 1);
        if (!escaped || (is_unreserved(byte) && !could_form_escape({text.data(), kept}, byte))) {
            text[kept++] = byte;
        } else {
            text[kept++] = '%';
            text[kept++] = high_digit(byte);
            text[kept++] = low_digit(byte);
        }
    }
    text.resize(kept);
}

}  // namespace amble
