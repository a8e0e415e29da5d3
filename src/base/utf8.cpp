#include "base/utf8.hpp"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "base/error.hpp"

namespace amble {
namespace {

/// Negative for a malformed sequence.
UChar32 take_character(std::string_view& text) {
    std::size_t size = 0;
    UChar32 character = 0;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
    // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro.
    U8_NEXT(bytes, size, text.size(), character);
    text.remove_prefix(size);
    return character;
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

/// The encoding that a byte order mark names. Without one, UTF-16 shows by the zero bytes in its
/// first two characters, which ICU's detector needs a longer text to be sure of.
std::string unicode_form_of(std::string_view bytes) {
    const std::string start(bytes.substr(0, 4));
    if (std::ranges::count(start, '\0') == 2 && start.size() == 4) {
        if (start[1] == '\0' && start[3] == '\0') {
            return "UTF-16LE";
        }
        if (start[0] == '\0' && start[2] == '\0') {
            return "UTF-16BE";
        }
    }
    UErrorCode status = U_ZERO_ERROR;
    const char* name = ucnv_detectUnicodeSignature(
        start.data(), static_cast<std::int32_t>(start.size()), nullptr, &status);
    return name != nullptr ? name : "UTF-8";
}

}  // namespace

void append_utf8(std::string& text, char32_t code_point) {
    if (code_point < 0x80) {
        text += static_cast<char>(code_point);
        return;
    }
    std::array<char, U8_MAX_LENGTH> bytes{};
    std::size_t size = 0;
    U8_APPEND_UNSAFE(bytes, size, code_point);
    text.append(bytes.data(), size);
}

char32_t take_code_point(std::string_view& text) {
    const UChar32 character = take_character(text);
    return character < 0 ? replacement_character : static_cast<char32_t>(character);
}

bool is_valid_utf8(std::string_view text) {
    for (skip_ascii(text); !text.empty(); skip_ascii(text)) {
        if (take_character(text) < 0) {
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
    std::string converted;
    if (const std::string form = unicode_form_of(bytes); form.starts_with("UTF-16")) {
        if (!std::in_range<std::int32_t>(bytes.size())) {
            throw Failure(bad_input("a UTF-16 file is larger than 2 GiB", "save it as UTF-8"));
        }
        const auto whole_units = static_cast<std::int32_t>(bytes.size() / 2 * 2);
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is given.
        bytes = icu::UnicodeString(bytes.data(), whole_units, form.c_str()).toUTF8String(converted);
    }
    return std::string(bytes.substr(bytes.starts_with(utf8_bom) ? utf8_bom.size() : 0));
}

}  // namespace amble
