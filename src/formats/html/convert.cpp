#include "formats/html/convert.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "base/error.hpp"
#include "base/handle.hpp"
#include "base/utf8.hpp"

namespace amble::html {
namespace {

using Converter = Handle<UConverter, ucnv_close>;

Converter open_converter(const std::string& name) {
    UErrorCode status = U_ZERO_ERROR;
    Converter converter(ucnv_open(name.c_str(), &status));
    if (!converter) {
        throw Failure(cannot_do(fmt::format("ICU cannot convert {}: {}", name, u_errorName(status)),
                                "reinstall ICU with its full data"));
    }
    return converter;
}

Converter open_converter(const Encoding& encoding) {
    return open_converter(std::string(encoding.converter ? encoding.converter : encoding.name));
}

Converter open_encoder(const Encoding& encoding) {
    // GBK is decoded as GB 18030, but never encoded with its four-byte sequences.
    return encoding.name == "GBK" ? open_converter("GBK") : open_converter(encoding);
}

std::string convert(std::string_view bytes, const Converter& from, const Converter& to) {
    std::string converted;
    converted.reserve(bytes.size());
    std::array<UChar, 1024> pivot{};
    UChar* pivot_source = pivot.data();
    UChar* pivot_target = pivot.data();
    std::array<char, 4096> buffer{};
    const char* source = bytes.data();
    for (UErrorCode status = U_BUFFER_OVERFLOW_ERROR; status == U_BUFFER_OVERFLOW_ERROR;) {
        status = U_ZERO_ERROR;
        char* target = buffer.data();
        ucnv_convertEx(to.get(), from.get(), &target, buffer.data() + buffer.size(), &source,
                       bytes.data() + bytes.size(), pivot.data(), &pivot_source, &pivot_target,
                       pivot.data() + pivot.size(), /*reset=*/0, /*flush=*/1, &status);
        converted.append(buffer.data(), target);
    }
    return converted;
}

/// ICU's own substitute is sometimes U+001A, and its GB 18030 lacks the euro sign of Windows.
void replace_malformed(const void* context, UConverterToUnicodeArgs* args, const char* bytes,
                       std::int32_t size, UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) {
        return;
    }
    const std::string_view encoding = static_cast<const Encoding*>(context)->name;
    const bool is_euro =
        size == 1 && *bytes == '\x80' && (encoding == "GBK" || encoding == "gb18030");
    const UChar character = is_euro ? u'\u20ac' : u'\ufffd';
    *status = U_ZERO_ERROR;
    ucnv_cbToUWriteUChars(args, &character, 1, 0, status);
}

std::string escaped_reference(std::uint32_t code_point) {
    return fmt::format("%26%23{}%3B", code_point);
}

void write_escaped_reference(const void* /*context*/, UConverterFromUnicodeArgs* args,
                             const UChar* /*units*/, std::int32_t /*size*/, UChar32 code_point,
                             UConverterCallbackReason reason, UErrorCode* status) {
    if (reason > UCNV_IRREGULAR) {
        return;
    }
    const std::string ascii = escaped_reference(static_cast<std::uint32_t>(code_point));
    const std::u16string escaped(ascii.begin(), ascii.end());
    const UChar* source = escaped.data();
    *status = U_ZERO_ERROR;
    ucnv_cbFromUWriteUChars(args, &source, escaped.data() + escaped.size(), 0, status);
}

std::u32string characters_from(char32_t first, std::size_t count) {
    std::u32string characters(count, first);
    std::ranges::generate(characters, [&] { return first++; });
    return characters;
}

/// The bytes from 0x80 up of the two encodings that ICU's data leaves out. Empty for the others.
std::u32string upper_half_of(const Encoding& encoding) {
    std::u32string upper;
    if (encoding.name == "x-user-defined") {
        upper = characters_from(U'\uf780', 128);
    } else if (encoding.name == "ISO-8859-16") {
        upper = characters_from(U'\x80', 32);
        upper +=
            U"\u00a0ĄąŁ€„Š§š©Ș«Ź\u00adźŻ°±ČłŽ”¶·žčș»ŒœŸż"
            U"ÀÁÂĂÄĆÆÇÈÉÊËÌÍÎÏĐŃÒÓÔŐÖŚŰÙÚÛÜĘȚßàáâăäćæçèéêëìíîïđńòóôőöśűùúûüęțÿ";
    }
    return upper;
}

std::string decode_by_table(std::string_view bytes, std::u32string_view upper_half) {
    std::string text;
    for (const char c : bytes) {
        const auto byte = static_cast<unsigned char>(c);
        append_utf8(text, byte < 0x80 ? byte : upper_half[byte - 0x80]);
    }
    return text;
}

std::string encode_by_table(std::string_view text, std::u32string_view upper_half) {
    std::string bytes;
    while (!text.empty()) {
        const char32_t c = take_code_point(text);
        if (c < 0x80) {
            bytes += static_cast<char>(c);
        } else if (upper_half.contains(c)) {
            bytes += static_cast<char>(0x80 + upper_half.find(c));
        } else {
            bytes += escaped_reference(c);
        }
    }
    return bytes;
}

/// Percent-encodes what the URL parser would drop or take for the start of a fragment.
std::string escape_bytes(std::string_view bytes) {
    std::string escaped;
    for (const char c : bytes) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte >= 0x80 || c == '#' || c == '\x1b') {
            escaped += fmt::format("%{:02X}", byte);
        } else {
            escaped += c;
        }
    }
    return escaped;
}

}  // namespace

bool is_ascii(std::string_view bytes) {
    for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        if ((word & 0x8080808080808080) != 0) {
            return false;
        }
    }
    return std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; });
}

std::string to_utf8(std::string_view bytes, const Encoding& encoding) {
    if (&encoding == &utf8() || bytes.empty()) {
        return to_valid_utf8(bytes);
    }
    if (encoding.name == "replacement") {
        return "\ufffd";
    }
    if (const std::u32string upper_half = upper_half_of(encoding); !upper_half.empty()) {
        return decode_by_table(bytes, upper_half);
    }
    const Converter from = open_converter(encoding);
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setToUCallBack(from.get(), replace_malformed, &encoding, nullptr, nullptr, &status);
    return convert(bytes, from, open_converter(utf8()));
}

std::string encode_query(std::string_view query, const Encoding& encoding) {
    if (is_ascii(query) || &encoding == &utf8() || encoding.is_utf16() ||
        encoding.name == "replacement") {
        return std::string(query);
    }
    if (const std::u32string upper_half = upper_half_of(encoding); !upper_half.empty()) {
        return escape_bytes(encode_by_table(query, upper_half));
    }
    const Converter to = open_encoder(encoding);
    UErrorCode status = U_ZERO_ERROR;
    ucnv_setFromUCallBack(to.get(), write_escaped_reference, nullptr, nullptr, nullptr, &status);
    return escape_bytes(convert(query, open_converter(utf8()), to));
}

}  // namespace amble::html
