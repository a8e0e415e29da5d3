#include <algorithm>

#include "base/text.hpp"
#include "formats/document/document.hpp"
#include "formats/document/zip.hpp"
#include "formats/html/encoding.hpp"
#include "formats/html/media_type.hpp"

namespace amble::document {
namespace {

constexpr std::size_t sniffed_bytes = 8192;

/// The MIME Sniffing Standard's "binary data byte".
bool is_binary_byte(char c) {
    return static_cast<unsigned char>(c) < 0x20 && !is_space(c) && c != '\x1b';
}

/// Text has a stray control character now and then. In compressed data they are one byte in ten.
bool is_text(std::string_view bytes, std::string_view content_type) {
    const html::Encoding* declared = html::encoding_labelled(html::charset_parameter(content_type));
    if (bytes.starts_with("\xfe\xff") || bytes.starts_with("\xff\xfe") ||
        (declared != nullptr && declared->is_utf16())) {
        return true;
    }
    const std::string_view start = bytes.substr(0, sniffed_bytes);
    const auto binary = static_cast<std::size_t>(std::ranges::count_if(start, is_binary_byte));
    return binary * 50 <= start.size();
}

/// Readers accept a kilobyte of junk before the header. A text that only quotes it has no trailer.
bool is_pdf(std::string_view bytes) {
    const std::string_view start = bytes.substr(0, 1024);
    const std::string_view end = bytes.substr(bytes.size() - start.size());
    return trim(start).starts_with("%PDF-") ||
           (start.contains("%PDF-") && trim(end).ends_with("%%EOF"));
}

Kind kind_of_zip(std::string_view bytes) {
    // OpenDocument stores its type first and uncompressed. A template's type starts the same.
    const std::string_view start = bytes.substr(0, 200);
    if (start.contains("mimetype") && start.contains(media_type_of(Kind::odt))) {
        return Kind::odt;
    }
    constexpr std::string_view word_part = "word/document";
    try {
        Zip zip(bytes);
        const std::vector<std::string> names = zip.names();
        if (std::ranges::any_of(names, [&](auto& name) { return name.starts_with(word_part); })) {
            return Kind::docx;
        }
        std::string type;
        zip.unpack("mimetype", [&](std::string_view piece) { type = piece.substr(0, 100); });
        return type.starts_with(media_type_of(Kind::odt)) ? Kind::odt : Kind::other;
    } catch (const Unreadable&) {
        return bytes.contains(word_part) ? Kind::docx : Kind::other;
    }
}

/// For content that says nothing itself. Reading it then reports it as damaged or encrypted.
Kind declared_kind(std::string_view type) {
    for (const Kind kind : {Kind::pdf, Kind::docx, Kind::odt}) {
        if (type == media_type_of(kind)) {
            return kind;
        }
    }
    return Kind::other;
}

}  // namespace

Kind kind_of(std::string_view bytes, std::string_view content_type) {
    if (is_pdf(bytes)) {
        return Kind::pdf;
    }
    const std::string type = html::media_type(content_type);
    if (bytes.starts_with("PK\x03\x04")) {
        const Kind kind = kind_of_zip(bytes);
        return kind != Kind::other ? kind : declared_kind(type);
    }
    // RTF and PostScript are ASCII, but their source is not what a reader sees.
    if (bytes.starts_with("{\\rtf") || bytes.starts_with("%!PS")) {
        return Kind::other;
    }
    if (!is_text(bytes, content_type)) {
        const bool is_page = html::is_html_type(type) && html::looks_like_html(bytes);
        return is_page ? Kind::html : declared_kind(type);
    }
    if (bytes.empty() && declared_kind(type) != Kind::other) {
        return declared_kind(type);
    }
    // A type of text is believed, since Markdown and source code may well start with a tag.
    const bool is_declared_text = type.starts_with("text/") || type.ends_with("xml");
    return html::is_html_type(type) || (!is_declared_text && html::looks_like_html(bytes))
               ? Kind::html
               : Kind::text;
}

std::string_view media_type_of(Kind kind) {
    switch (kind) {
        case Kind::html:
            return "text/html";
        case Kind::text:
            return "text/plain";
        case Kind::pdf:
            return "application/pdf";
        case Kind::docx:
            return "application/vnd.openxmlformats-officedocument.wordprocessingml.document";
        case Kind::odt:
            return "application/vnd.oasis.opendocument.text";
        default:
            return {};
    }
}

}  // namespace amble::document
