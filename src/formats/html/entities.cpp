#include "formats/html/entities.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::html {
namespace {

constexpr std::size_t longest_name = 32;
constexpr std::size_t longest_name_without_semicolon = 6;
constexpr char32_t past_unicode = 0x110000;

/// References to 0x80 to 0x9f mean what those bytes do in windows-1252.
constexpr std::u16string_view windows_1252_controls =
    u"\u20ac\x81\u201a\u0192\u201e\u2026\u2020\u2021\u02c6\u2030\u0160\u2039\u0152\x8d\u017d\x8f"
    u"\x90\u2018\u2019\u201c\u201d\u2022\u2013\u2014\u02dc\u2122\u0161\u203a\u0153\x9d\u017e\u0178";

char32_t character_numbered(char32_t number) {
    if (number == 0 || number >= past_unicode || (number >= 0xd800 && number <= 0xdfff)) {
        return replacement_character;
    }
    return number >= 0x80 && number <= 0x9f ? windows_1252_controls[number - 0x80] : number;
}

/// `source` starts at the "#". Returns how much of it is a reference.
std::size_t numeric_character_reference(std::string_view source, std::string& text) {
    const bool hexadecimal = source.size() > 1 && to_lower(source[1]) == 'x';
    const int radix = hexadecimal ? 16 : 10;
    const std::size_t first_digit = hexadecimal ? 2 : 1;
    std::size_t at = first_digit;
    int number = 0;
    for (; at < source.size(); ++at) {
        const int digit = hex_value(source[at]);
        if (digit < 0 || digit >= radix) {
            break;
        }
        number = std::min<int>((number * radix) + digit, past_unicode);
    }
    if (at == first_digit) {
        return 0;
    }
    append_utf8(text, character_numbered(static_cast<char32_t>(number)));
    return source.substr(at).starts_with(';') ? at + 1 : at;
}

const Entity* find_entity(std::string_view name) {
    const std::span<const Entity> entities = named_entities();
    const auto found = std::ranges::lower_bound(entities, name, {}, &Entity::name);
    return found != entities.end() && found->name == name ? &*found : nullptr;
}

const Entity* longest_entity_starting(std::string_view source) {
    source = source.substr(0, longest_name);
    const auto letters =
        static_cast<std::size_t>(std::ranges::find_if_not(source, is_alnum) - source.begin());
    const Entity* entity = nullptr;
    if (source.substr(letters).starts_with(';')) {
        entity = find_entity(source.substr(0, letters + 1));
    }
    std::size_t size = std::min(letters, longest_name_without_semicolon);
    for (; entity == nullptr && size > 1; --size) {
        entity = find_entity(source.substr(0, size));
    }
    return entity;
}

/// `source` starts after the "&". Returns how much of it is a reference.
std::size_t named_character_reference(std::string_view source, TextKind kind, std::string& text) {
    const Entity* entity = longest_entity_starting(source);
    if (entity == nullptr) {
        return 0;
    }
    const std::string_view rest = source.substr(entity->name.size());
    if (kind == TextKind::attribute && !entity->name.ends_with(';') && !rest.empty() &&
        (rest.front() == '=' || is_alnum(rest.front()))) {
        return 0;
    }
    text += entity->text;
    return entity->name.size();
}

/// Decodes what starts at an "&", CR or NUL, and returns its size.
std::size_t decode_one(std::string_view source, TextKind kind, std::string& text) {
    if (source.front() == '\r') {
        text += '\n';
        return source.starts_with("\r\n") ? 2 : 1;
    }
    if (source.front() == '\0') {
        const bool stays = kind == TextKind::data || kind == TextKind::cdata;
        append_utf8(text, stays ? U'\0' : replacement_character);
        return 1;
    }
    std::size_t size = 0;
    if (kind != TextKind::raw && kind != TextKind::cdata) {
        source.remove_prefix(1);
        size = source.starts_with('#') ? numeric_character_reference(source, text)
                                       : named_character_reference(source, kind, text);
    }
    if (size == 0) {
        text += '&';
    }
    return size + 1;
}

/// Whether any of the eight bytes of `word` is `byte`.
constexpr bool has_byte(std::uint64_t word, char byte) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    word ^= ones * static_cast<unsigned char>(byte);
    return ((word - ones) & ~word & (ones << 7)) != 0;
}

std::size_t count_plain(std::string_view source) {
    std::size_t at = 0;
    for (std::uint64_t word = 0; at + sizeof word <= source.size(); at += sizeof word) {
        std::memcpy(&word, source.data() + at, sizeof word);
        if (has_byte(word, '&') || has_byte(word, '\r') || has_byte(word, '\0')) {
            break;
        }
    }
    const auto may_change = [](char c) { return c == '&' || c == '\r' || c == '\0'; };
    return static_cast<std::size_t>(std::find_if(source.begin() + at, source.end(), may_change) -
                                    source.begin());
}

}  // namespace

std::string_view decode(std::string_view source, TextKind kind, std::string& scratch) {
    std::size_t plain = count_plain(source);
    if (plain == source.size()) {
        return source;
    }
    scratch.clear();
    for (; plain < source.size(); plain = count_plain(source)) {
        scratch += source.substr(0, plain);
        source.remove_prefix(plain + decode_one(source.substr(plain), kind, scratch));
    }
    return scratch += source;
}

std::string decode(std::string_view source, TextKind kind) {
    std::string scratch;
    return std::string(decode(source, kind, scratch));
}

}  // namespace amble::html
