#include "formats/html/charset.hpp"

#include "base/utf8.hpp"
#include "formats/html/convert.hpp"
#include "formats/html/declared_encoding.hpp"
#include "formats/html/guessed_encoding.hpp"
#include "formats/html/media_type.hpp"

namespace amble::html {
namespace {

const Encoding& encoding_without_mark(std::string_view bytes, std::string_view content_type) {
    if (const Encoding* in_header = encoding_labelled(charset_parameter(content_type))) {
        return *in_header;
    }
    const Encoding* in_xml = encoding_in_xml_declaration(bytes);
    if (in_xml != nullptr && (in_xml->is_utf16() || media_type(content_type) == xhtml_type)) {
        return *in_xml;
    }
    if (const Encoding* in_meta = encoding_in_meta(bytes)) {
        return *in_meta;
    }
    return in_xml != nullptr ? *in_xml : guess_encoding(bytes);
}

}  // namespace

SniffedDocument sniff_document(std::string_view bytes, std::string_view content_type) {
    if (bytes.starts_with(utf8_bom)) {
        return {&utf8(), bytes.substr(utf8_bom.size())};
    }
    if (bytes.starts_with("\xfe\xff")) {
        return {encoding_labelled("utf-16be"), bytes.substr(2)};
    }
    if (bytes.starts_with("\xff\xfe")) {
        return {encoding_labelled("utf-16le"), bytes.substr(2)};
    }
    return {&encoding_without_mark(bytes, content_type), bytes};
}

DecodedDocument decode_document(std::string_view bytes, std::string_view content_type) {
    const SniffedDocument document = sniff_document(bytes, content_type);
    return {std::string(document.encoding->name), to_utf8(document.bytes, *document.encoding)};
}

}  // namespace amble::html
