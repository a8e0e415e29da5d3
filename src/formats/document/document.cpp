#include "formats/document/document.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/document/readers.hpp"
#include "formats/html/convert.hpp"
#include "formats/html/declared_encoding.hpp"
#include "formats/html/guessed_encoding.hpp"
#include "formats/html/media_type.hpp"

namespace amble::document {
namespace {

/// As for HTML, except that a `meta` tag in a text file is only text.
std::string decode_plain_text(std::string_view bytes, std::string_view content_type) {
    if (bytes.starts_with(utf8_bom) || bytes.starts_with("\xfe\xff") ||
        bytes.starts_with("\xff\xfe")) {
        return to_valid_utf8(decode_text_file(bytes));
    }
    const html::Encoding* encoding = html::encoding_labelled(html::charset_parameter(content_type));
    encoding = encoding != nullptr ? encoding : html::encoding_in_xml_declaration(bytes);
    return html::to_utf8(bytes, encoding != nullptr ? *encoding : html::guess_encoding(bytes));
}

Contents read_plain_text(std::string_view bytes, std::string_view content_type) {
    if (size_of(bytes) > longest_text) {
        throw too_much_text();
    }
    const std::string decoded = decode_plain_text(bytes, content_type);
    std::string text;
    text.reserve(decoded.size() + 1);
    for (std::string_view rest = decoded; !rest.empty();) {
        text.append(take_line(rest)).push_back('\n');
    }
    std::ranges::replace_if(
        text, [](char c) { return is_control(c) && c != '\n' && c != '\t'; }, ' ');
    text.erase(text.find_last_not_of(" \t\n") + 1);
    return {.text = std::move(text)};
}

/// With a password, Office wraps the ZIP file in an OLE container that has this stream.
bool is_encrypted_office_file(std::string_view bytes) {
    using namespace std::string_view_literals;
    return bytes.starts_with("\xd0\xcf\x11\xe0") &&
           bytes.contains("E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k"sv);
}

Contents require_text(Contents contents) {
    if (contents.blocks.empty()) {
        throw Unreadable(Problem::Cause::scanned,
                         "has no text: it is empty, or has only pictures, which need OCR");
    }
    return contents;
}

Contents read_as(Kind kind, std::string_view bytes, std::string_view content_type) {
    if (is_encrypted_office_file(bytes)) {
        throw encrypted();
    }
    switch (kind) {
        case Kind::html:
            return {};
        case Kind::text:
            return read_plain_text(bytes, content_type);
        case Kind::pdf:
            return read_pdf(bytes);
        case Kind::docx:
            return require_text(read_docx(bytes));
        case Kind::odt:
            return require_text(read_odt(bytes));
        default:
            throw Unreadable(Problem::Cause::unsupported, "is not HTML, text, PDF, DOCX or ODT");
    }
}

std::string_view noun_for(Kind kind) {
    if (kind == Kind::docx || kind == Kind::odt) {
        return kind == Kind::docx ? "Word file" : "OpenDocument file";
    }
    return kind == Kind::pdf ? "PDF" : "file";
}

std::string one_line(std::string_view property) {
    return shortened(collapse_spaces(printable(property)), longest_property);
}

/// Empty unless `date` is ISO 8601. A time zone of hours alone, as poppler writes it, gains ":00".
std::string checked_date(std::string_view date) {
    std::string shape(date = trim(date));
    std::ranges::replace_if(shape, is_digit, '0');
    if (!shape.starts_with("0000-00-00")) {
        return {};
    }
    const bool has_time = shape.starts_with("0000-00-00T00:00") && shape.size() <= 40 &&
                          shape.find_first_not_of("0:.+-Z", 11) == std::string::npos;
    if (!has_time) {
        return std::string(date.substr(0, 10));
    }
    return std::string(date) + (shape.ends_with("+00") || shape.ends_with("-00") ? ":00" : "");
}

}  // namespace

Contents read(std::string_view bytes, std::string_view content_type) {
    const Kind kind = kind_of(bytes, content_type);
    try {
        Contents contents = read_as(kind, bytes, content_type);
        contents.kind = kind;
        for (const Block& block : contents.blocks) {
            contents.text.append(contents.text.empty() ? "" : "\n").append(block.text);
        }
        contents.title = one_line(contents.title);
        contents.author = one_line(contents.author);
        contents.date = checked_date(contents.date);
        return contents;
    } catch (const Unreadable& reason) {
        return {.kind = kind,
                .problem = Problem{reason.cause(),
                                   fmt::format("the {} {}", noun_for(kind), reason.what())}};
    }
}

}  // namespace amble::document
