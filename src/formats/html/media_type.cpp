#include "formats/html/media_type.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::html {
namespace {

struct MagicNumber {
    std::size_t offset;
    std::string_view bytes;
    std::string_view type;
};

constexpr auto magic_numbers = std::to_array<MagicNumber>({
    {0, "\x89PNG\r\n\x1a\n", "image/png"},
    {0, "\xff\xd8\xff", "image/jpeg"},
    {0, "GIF87a", "image/gif"},
    {0, "GIF89a", "image/gif"},
    {8, "WEBPVP8", "image/webp"},
    {4, "ftypavif", "image/avif"},
    {0, "%PDF-", "application/pdf"},
    {0, "PK\x03\x04", "application/zip"},
    {0, "\x1f\x8b\x08", "application/gzip"},
    {0, "wOFF", "font/woff"},
    {0, "wOF2", "font/woff2"},
});

/// The most that the MIME Sniffing Standard looks at.
constexpr std::size_t sniffed_size = 1445;

/// Takes what stands before the first `separator` outside quotes, and the separator.
std::string_view take_piece(std::string_view& text, char separator) {
    bool quoted = false;
    std::size_t at = 0;
    for (; at < text.size() && (quoted || text[at] != separator); ++at) {
        if (text[at] == '"') {
            quoted = !quoted;
        } else if (quoted && text[at] == '\\') {
            ++at;
        }
    }
    const std::string_view piece = text.substr(0, at);
    text.remove_prefix(std::min(at + 1, text.size()));
    return piece;
}

std::string unquoted(std::string_view value) {
    if (!value.starts_with('"')) {
        return std::string(value);
    }
    std::string text;
    for (std::size_t at = 1; at < value.size() && value[at] != '"'; ++at) {
        if (value[at] == '\\' && at + 1 < value.size()) {
            ++at;
        }
        text += value[at];
    }
    return text;
}

std::string find_charset(std::string_view parameters) {
    while (!parameters.empty()) {
        const auto [name, value] = split_once(trim(take_piece(parameters, ';')), '=');
        if (equals_ignoring_case(name, "charset") && !value.empty()) {
            return unquoted(value);
        }
    }
    return {};
}

struct ContentType {
    std::string type;
    std::string charset;
};

ContentType read_content_type(std::string_view header) {
    ContentType result;
    while (!header.empty()) {
        std::string_view parameters = take_piece(header, ',');
        // Browsers end the type at a space too, so that "text/html charset=utf-8" is HTML.
        const std::string_view first = trim(take_piece(parameters, ';'));
        std::string type = lowercase({first.begin(), std::ranges::find_if(first, is_space)});
        const auto [group, subtype] = split_once(type, '/');
        if (group.empty() || subtype.empty() || type == "*/*") {
            continue;
        }
        if (std::string charset = find_charset(parameters);
            !charset.empty() || type != result.type) {
            result = {std::move(type), std::move(charset)};
        }
    }
    return result;
}

/// The standard's list, and the other tags that a page without `html` and `head` tends to start
/// with.
bool starts_with_html_tag(std::string_view text) {
    static constexpr auto openers = std::to_array<std::string_view>(
        {"<!doctype html", "<html", "<head",  "<script",  "<iframe", "<h1",   "<div", "<font",
         "<table",         "<a",    "<style", "<title",   "<b",      "<body", "<br",  "<p",
         "<meta",          "<link", "<base",  "<frameset"});
    return std::ranges::any_of(openers, [&](std::string_view opener) {
        return text.size() > opener.size() && starts_with_ignoring_case(text, opener) &&
               (is_space(text[opener.size()]) || text[opener.size()] == '>');
    });
}

}  // namespace

std::string media_type(std::string_view content_type) {
    return read_content_type(content_type).type;
}

std::string charset_parameter(std::string_view content_type) {
    return read_content_type(content_type).charset;
}

bool is_html_type(std::string_view media_type) {
    return media_type == "text/html" || media_type == xhtml_type;
}

bool looks_like_html(std::string_view bytes) {
    const std::string start = lowercase(decode_text_file(bytes.substr(0, sniffed_size)));
    const std::string_view text = trim(start);
    if (text.starts_with("<?xml")) {
        const std::string_view rest = trim(split_once(text, '>').second);
        return rest.starts_with("<!doctype html") || rest.starts_with("<html");
    }
    return text.starts_with("<!--") || starts_with_html_tag(text);
}

std::string_view sniff_type(std::string_view bytes) {
    for (const MagicNumber& magic : magic_numbers) {
        if (bytes.size() > magic.offset && bytes.substr(magic.offset).starts_with(magic.bytes)) {
            return magic.type;
        }
    }
    const std::string_view text = trim(bytes.substr(bytes.starts_with(utf8_bom) ? 3 : 0, 1000));
    if (starts_with_ignoring_case(text, "<!doctype html") ||
        starts_with_ignoring_case(text, "<html")) {
        return "text/html";
    }
    return {};
}

bool is_html(std::string_view media_type, std::string_view bytes) {
    if (media_type.empty()) {
        return looks_like_html(bytes);
    }
    const std::string_view sniffed = sniff_type(bytes);
    return is_html_type(media_type) && (sniffed.empty() || sniffed == "text/html");
}

}  // namespace amble::html
