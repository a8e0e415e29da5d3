#include "formats/html/guessed_encoding.hpp"

#include <uchardet.h>

#include <algorithm>

#include "base/handle.hpp"
#include "base/utf8.hpp"
#include "formats/html/convert.hpp"
#include "formats/html/token_stream.hpp"

namespace amble::html {
namespace {

/// The detector is slow, and gains nothing from more.
constexpr std::size_t sample_size = 16'384;

bool is_past_ascii(char c) {
    return static_cast<unsigned char>(c) >= 0x80;
}

/// Whether the malformed `ending` of a text is the start of a character, as when a body is cut.
bool is_cut_character(std::string_view ending, std::size_t characters_before) {
    if (ending.size() > 1 || characters_before > 0) {
        return true;
    }
    // One byte is all the evidence. These start the commonest characters of UTF-8, and as letters
    // of windows-1252 they hardly ever end a word.
    return ending == "\xc2" || ending == "\xc3" || ending == "\xe2";
}

/// Text in another encoding seldom holds well-formed sequences by chance, so a rare stray byte does
/// not count against UTF-8.
bool reads_as_utf8(std::string_view bytes) {
    constexpr std::size_t characters_per_stray_byte = 20;
    if (is_valid_utf8(bytes)) {
        return true;
    }
    std::size_t characters = 0;
    std::size_t malformed = 0;
    while (!(bytes = {std::ranges::find_if(bytes, is_past_ascii), bytes.end()}).empty()) {
        const std::string_view rest = bytes;
        if (take_code_point(bytes) != replacement_character || rest.starts_with("\ufffd")) {
            ++characters;
        } else if (!bytes.empty() || !is_cut_character(rest, characters)) {
            ++malformed;
        }
    }
    return malformed * characters_per_stray_byte <= characters;
}

/// The pieces of text that are not plain ASCII. Markup and scripts would pass for English.
std::string sample_of(std::string_view bytes) {
    std::string sample;
    const auto add = [&](std::string_view piece) {
        const auto first =
            static_cast<std::size_t>(std::ranges::find_if(piece, is_past_ascii) - piece.begin());
        if (first < piece.size()) {
            constexpr std::size_t lead_in = 200;
            sample += piece.substr(first - std::min(first, lead_in), sample_size);
            sample += ' ';
        }
    };
    TokenStream tokens(bytes);
    for (const Token* token = tokens.next(); token && sample.size() < sample_size;
         token = tokens.next()) {
        add(token->data);
        for (const Attribute& attribute : token->attributes) {
            add(attribute.value);
        }
    }
    return sample;
}

const Encoding* detect(std::string_view sample) {
    const Handle<uchardet, uchardet_delete> detector(uchardet_new());
    if (uchardet_handle_data(detector.get(), sample.data(), sample.size()) != 0) {
        return nullptr;
    }
    uchardet_data_end(detector.get());
    const std::string_view name = uchardet_get_charset(detector.get());
    if (name == "MAC-CYRILLIC") {
        return encoding_labelled("x-mac-cyrillic");
    }
    const Encoding* encoding = encoding_labelled(name == "UHC" ? "euc-kr" : name);
    return encoding != nullptr && encoding->keeps_ascii() ? encoding : nullptr;
}

}  // namespace

const Encoding& guess_encoding(std::string_view bytes) {
    if (is_ascii(bytes)) {
        const bool shifts_to_kanji = bytes.contains("\x1b$B") || bytes.contains("\x1b$@");
        return shifts_to_kanji ? *encoding_labelled("iso-2022-jp") : windows_1252();
    }
    if (reads_as_utf8(bytes)) {
        return utf8();
    }
    const Encoding* detected = detect(sample_of(bytes));
    return detected != nullptr ? *detected : windows_1252();
}

}  // namespace amble::html
