#pragma once

#include <string>
#include <string_view>

#include "formats/html/encoding.hpp"

namespace amble::html {

struct SniffedDocument {
    const Encoding* encoding = nullptr;
    /// Still in that encoding, but without a byte order mark.
    std::string_view bytes;
};

/// Settles on an encoding as browsers do. The first to answer counts: a byte order mark, the
/// Content-Type header, a `meta` element, an XML declaration, a guess from the bytes.
SniffedDocument sniff_document(std::string_view bytes, std::string_view content_type);

struct DecodedDocument {
    /// The Encoding Standard's name, such as "UTF-8" or "windows-1252".
    std::string charset;
    /// Valid UTF-8, without a byte order mark.
    std::string text;
};

/// Decodes an HTML document as browsers do. `content_type` is the header's value, or empty.
DecodedDocument decode_document(std::string_view bytes, std::string_view content_type);

}  // namespace amble::html
