#include "base/saved_text.hpp"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/decompress.hpp"
#include "base/text.hpp"
#include "base/toml_keys.hpp"
#include "base/utf8.hpp"

namespace amble {
namespace {

using TextPair = std::pair<std::string_view, std::string_view>;

constexpr auto document_signatures = std::to_array<TextPair>({
    {"PK\x03\x04", "a workbook or a zip file"},
    {"\xd0\xcf\x11\xe0", "an Excel or Word document"},
    {"{\\rtf", "an RTF document"},
    {"%PDF-", "a PDF document"},
});

constexpr auto wrappers = std::to_array<TextPair>({
    {"\"", "\""},
    {"'", "'"},
    {"<", ">"},
    {"`", "`"},
    {"\u201c", "\u201d"},
    {"\u201d", "\u201d"},
    {"\u201e", "\u201c"},
    {"\u201e", "\u201d"},
    {"\u2018", "\u2019"},
    {"\u00ab", "\u00bb"},
    {"\u00bb", "\u00ab"},
});

}  // namespace

std::string_view document_format(std::string_view bytes) {
    const auto* found = std::ranges::find_if(
        document_signatures, [bytes](const TextPair& one) { return bytes.starts_with(one.first); });
    return found == document_signatures.end() ? "" : found->second;
}

Result<std::string> plain_text_of(std::string_view bytes) {
    if (const std::string_view format = document_format(bytes); !format.empty()) {
        return bad_input(fmt::format("is {}", format), "save it as plain text or CSV");
    }
    if (is_gzip(bytes)) {
        return bad_input("is a gzip file", "unpack it");
    }
    std::string text = decode_text_file(bytes);
    if (std::string_view(text).substr(0, 1024).contains('\0')) {
        return bad_input("is not text in UTF-8 or UTF-16", "save it as plain text in UTF-8");
    }
    return text;
}

char32_t from_windows_1252(char byte) {
    static const icu::UnicodeString characters = [] {
        std::array<char, 256> bytes{};
        std::iota(bytes.begin(), bytes.end(), '\0');
        return icu::UnicodeString(bytes.data(), bytes.size(), "windows-1252");
    }();
    return characters[static_cast<unsigned char>(byte)];
}

std::string with_windows_1252(std::string_view text) {
    if (is_valid_utf8(text)) {
        return std::string(text);
    }
    std::string read;
    while (!text.empty()) {
        std::string_view rest = text;
        const char32_t character = take_code_point(rest);
        const bool is_stray = character == replacement_character && !text.starts_with("\ufffd");
        append_utf8(read, is_stray ? from_windows_1252(text.front()) : character);
        text = is_stray ? text.substr(1) : rest;
    }
    return read;
}

std::string_view unwrapped(std::string_view word) {
    if (const std::size_t joint = word.find("](");
        word.starts_with('[') && word.ends_with(')') && joint != std::string_view::npos) {
        return word.substr(joint + 2, word.size() - joint - 3);
    }
    for (const auto& [open, close] : wrappers) {
        if (word.size() > open.size() + close.size() && word.starts_with(open) &&
            word.ends_with(close)) {
            return trim(word.substr(open.size(), word.size() - open.size() - close.size()));
        }
    }
    return word;
}

Result<std::string> toml_text_of(std::string_view bytes) {
    const Result<std::string> text = plain_text_of(bytes);
    if (!text) {
        return text;
    }
    std::string_view rest = *text;
    rest.remove_suffix(rest.ends_with('\x1a') ? 1 : 0);  // As `copy` ends a file on Windows.
    std::string lines;
    while (!rest.empty()) {
        const std::string_view line = take_line(rest);
        // A comment's encoding does not matter. A value's does, and is not guessed.
        lines.append(trim(line).starts_with('#') ? with_windows_1252(line) : line).push_back('\n');
    }
    if (const Result<> shallow = check_key_depth(lines); !shallow) {
        return std::unexpected(shallow.error());
    }
    return lines;
}

Result<> check_typing(std::string_view toml, std::size_t line_number) {
    std::string_view line;
    for (std::size_t number = 0; number < line_number && !toml.empty(); ++number) {
        line = take_line(toml);
    }
    const auto holds = [&line](std::string_view mark) { return line.contains(mark); };
    if (!is_valid_utf8(line)) {
        return bad_input("the line is not in UTF-8", "save the file as UTF-8");
    }
    if (std::ranges::any_of(std::array{"\u201c", "\u201d", "\u201e", "\u2018", "\u2019"}, holds)) {
        return bad_input("the line has curly quotes", "type straight ones, in a plain text editor");
    }
    if (holds("\u00a0") || holds("\u3000")) {
        return bad_input("the line has a no-break or wide space", "type a plain one");
    }
    if (holds("\\") && holds("\"")) {
        return bad_input("a backslash in double quotes begins an escape",
                         "put a path or a pattern in single quotes");
    }
    return {};
}

}  // namespace amble
