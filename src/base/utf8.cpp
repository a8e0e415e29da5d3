#include "base/utf8.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

namespace amble {
namespace {

/// What a lead byte announces. The narrowed range of the second byte rules out overlong forms,
/// surrogates and values past U+10FFFF.
struct Lead {
    int continuations = 0;
    unsigned char second_least = 0x80;
    unsigned char second_most = 0xbf;
};

constexpr Lead read_lead(unsigned char byte) {
    switch (byte) {
        case 0xe0:
            return {2, 0xa0, 0xbf};
        case 0xed:
            return {2, 0x80, 0x9f};
        case 0xf0:
            return {3, 0x90, 0xbf};
        case 0xf4:
            return {3, 0x80, 0x8f};
        default:
            return byte < 0xc2 || byte > 0xf4 ? Lead{} : Lead{std::countl_one(byte) - 1};
    }
}

std::optional<char32_t> take_well_formed(std::string_view& text) {
    const auto first = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    if (first < 0x80) {
        return first;
    }
    Lead lead = read_lead(first);
    if (lead.continuations == 0) {
        return std::nullopt;
    }
    char32_t code_point = first & (0x3fU >> lead.continuations);
    for (int left = lead.continuations; left > 0; --left) {
        const auto byte = static_cast<unsigned char>(text.empty() ? '\0' : text.front());
        if (byte < lead.second_least || byte > lead.second_most) {
            return std::nullopt;
        }
        code_point = (code_point << 6) | (byte & 0x3fU);
        text.remove_prefix(1);
        lead = {};
    }
    return code_point;
}

/// Most web text is ASCII, so it is passed over a word at a time.
void skip_ascii(std::string_view& text) {
    std::uint64_t word = 0;
    while (text.size() >= sizeof word) {
        std::memcpy(&word, text.data(), sizeof word);
        if ((word & 0x8080808080808080) != 0) {
            break;
        }
        text.remove_prefix(sizeof word);
    }
    while (!text.empty() && static_cast<unsigned char>(text.front()) < 0x80) {
        text.remove_prefix(1);
    }
}

std::string from_utf16(std::string_view bytes, std::endian order) {
    const auto unit_at = [&](std::size_t at) -> char32_t {
        const char32_t first = static_cast<unsigned char>(bytes[at]);
        const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
        return order == std::endian::big ? (first << 8) | second : (second << 8) | first;
    };
    std::string text;
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
        char32_t c = unit_at(at);
        if ((c & 0xfc00) == 0xd800 && at + 3 < bytes.size() &&
            (unit_at(at + 2) & 0xfc00) == 0xdc00) {
            at += 2;
            c = 0x10000 + ((c & 0x3ff) << 10) + (unit_at(at) & 0x3ff);
        } else if ((c & 0xf800) == 0xd800) {
            c = replacement_character;
        }
        append_utf8(text, c);
    }
    return text;
}

/// Without a byte order mark, UTF-16 shows by the zero halves of its first two ASCII characters.
bool has_zero_halves(std::string_view bytes, std::size_t zero_half) {
    return bytes.size() >= 4 && bytes[zero_half] == 0 && bytes[zero_half + 2] == 0 &&
           bytes[1 - zero_half] != 0 && bytes[3 - zero_half] != 0;
}

}  // namespace

void append_utf8(std::string& text, char32_t code_point) {
    if (code_point < 0x80) {
        text += static_cast<char>(code_point);
        return;
    }
    int continuations = 1;
    if (code_point >= 0x800) {
        continuations = code_point < 0x10000 ? 2 : 3;
    }
    text += static_cast<char>((0xff80U >> continuations) | (code_point >> (6 * continuations)));
    while (continuations-- > 0) {
        text += static_cast<char>(0x80 | ((code_point >> (6 * continuations)) & 0x3f));
    }
}

char32_t take_code_point(std::string_view& text) {
    // ASCII skips the optional, whose return through memory costs more than the decoding.
    if (const auto first = static_cast<unsigned char>(text.front()); first < 0x80) {
        text.remove_prefix(1);
        return first;
    }
    return take_well_formed(text).value_or(replacement_character);
}

bool is_valid_utf8(std::string_view text) {
    for (skip_ascii(text); !text.empty(); skip_ascii(text)) {
        if (!take_well_formed(text)) {
            return false;
        }
    }
    return true;
}

std::string to_valid_utf8(std::string_view text) {
    if (is_valid_utf8(text)) {
        return std::string(text);
    }
    std::string valid;
    valid.reserve(text.size());
    while (!text.empty()) {
        append_utf8(valid, take_code_point(text));
    }
    return valid;
}

std::string decode_text_file(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe")) {
        return from_utf16(bytes.substr(2), std::endian::little);
    }
    if (bytes.starts_with("\xfe\xff")) {
        return from_utf16(bytes.substr(2), std::endian::big);
    }
    if (has_zero_halves(bytes, 1)) {
        return from_utf16(bytes, std::endian::little);
    }
    if (has_zero_halves(bytes, 0)) {
        return from_utf16(bytes, std::endian::big);
    }
    return std::string(bytes.substr(bytes.starts_with(utf8_bom) ? utf8_bom.size() : 0));
}

}  // namespace amble
