#include "jobs/audit/checks/reading/sniff.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/html/media_type.hpp"
#include "jobs/audit/checks/reading/words.hpp"

namespace amble::audit {
namespace {

/// Bytes past the end read as 0.
std::uint32_t byte_at(std::string_view bytes, std::size_t at) {
    return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U;
}

std::uint32_t big_endian(std::string_view bytes, std::size_t at, std::size_t size) {
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < size; ++i) {
        value = (value << 8U) | byte_at(bytes, at + i);
    }
    return value;
}

std::uint32_t little_endian(std::string_view bytes, std::size_t at, std::size_t size) {
    std::uint32_t value = 0;
    for (std::size_t i = size; i > 0; --i) {
        value = (value << 8U) | byte_at(bytes, at + i - 1);
    }
    return value;
}

ImageSize jpeg_size(std::string_view bytes) {
    std::size_t at = 2;
    while (byte_at(bytes, at) == 0xff) {
        const std::uint32_t marker = byte_at(bytes, at + 1);
        const bool starts_frame =
            marker >= 0xc0 && marker <= 0xcf && marker != 0xc4 && marker != 0xc8 && marker != 0xcc;
        if (starts_frame) {
            return {big_endian(bytes, at + 7, 2), big_endian(bytes, at + 5, 2)};
        }
        at += marker == 0xff ? 1 : 2 + big_endian(bytes, at + 2, 2);
    }
    return {};
}

ImageSize webp_size(std::string_view bytes) {
    constexpr std::uint32_t fourteen_bits = 0x3fff;
    const std::uint32_t format = byte_at(bytes, 15);
    if (format == 'X') {
        return {little_endian(bytes, 24, 3) + 1, little_endian(bytes, 27, 3) + 1};
    }
    if (format == 'L') {
        const std::uint32_t bits = little_endian(bytes, 21, 4);
        return {(bits & fourteen_bits) + 1, ((bits >> 14U) & fourteen_bits) + 1};
    }
    return {little_endian(bytes, 26, 2) & fourteen_bits,
            little_endian(bytes, 28, 2) & fourteen_bits};
}

/// Whether browsers and crawlers would be misled. Old and vendor names for a type mislead none.
bool contradicts_bytes(std::string_view declared, std::string_view sniffed) {
    if (sniffed.empty() || sniffed == declared) {
        return false;
    }
    if (sniffed == "text/html") {
        return !declared.contains("xml") && declared != "text/plain";
    }
    if (sniffed.starts_with("image/")) {
        return !declared.contains("icon") && declared != "image/apng" &&
               !(sniffed == "image/jpeg" && is_one_of(declared, "image/jpg image/pjpeg"));
    }
    return declared.starts_with("text/") || declared.starts_with("image/");
}

/// An image may be sent in a better format than its name says.
bool contradicts_extension(std::string_view declared, std::string_view extension) {
    if (extension == "css") {
        return declared != "text/css";
    }
    if (is_one_of(extension, "js mjs")) {
        return !declared.contains("javascript") && !declared.contains("ecmascript");
    }
    if (is_one_of(extension, "png jpg jpeg gif webp avif svg")) {
        return !declared.starts_with("image/");
    }
    if (is_one_of(extension, "html htm")) {
        return !html::is_html_type(declared);
    }
    if (extension == "json") {
        return declared == "text/html" || declared.starts_with("image/");
    }
    return is_one_of(extension, "pdf woff woff2 zip mp3 mp4") && declared.starts_with("text/");
}

}  // namespace

std::optional<ImageSize> image_size(std::string_view bytes) {
    const std::string_view type = html::sniff_type(bytes);
    ImageSize size;
    if (type == "image/png") {
        size = {big_endian(bytes, 16, 4), big_endian(bytes, 20, 4)};
    } else if (type == "image/gif") {
        size = {little_endian(bytes, 6, 2), little_endian(bytes, 8, 2)};
    } else if (type == "image/jpeg") {
        size = jpeg_size(bytes);
    } else if (type == "image/webp") {
        size = webp_size(bytes);
    }
    return size.width > 0 && size.height > 0 ? std::optional(size) : std::nullopt;
}

std::string extension_of(std::string_view path) {
    const std::size_t at = path.find_last_of("./");
    return at != std::string_view::npos && path[at] == '.' ? lowercase(path.substr(at + 1)) : "";
}

ReferenceKind kind_by_extension(std::string_view path) {
    const std::string extension = extension_of(path);
    if (extension == "css") {
        return ReferenceKind::stylesheet;
    }
    if (is_one_of(extension, "js mjs")) {
        return ReferenceKind::script;
    }
    if (is_one_of(extension, "woff woff2 ttf otf eot")) {
        return ReferenceKind::font;
    }
    if (is_one_of(extension, "mp3 mp4 m4a webm ogg ogv wav mov vtt swf pdf")) {
        return ReferenceKind::media;
    }
    return ReferenceKind::image;
}

std::string type_mismatch(const Answer& answer, std::string_view path, bool is_loaded) {
    const std::string extension = extension_of(path);
    const bool is_vague = answer.media_type.contains("octet-stream");
    if (!is_vague && contradicts_bytes(answer.media_type, answer.sniffed_type)) {
        return fmt::format("its bytes are {}", answer.sniffed_type);
    }
    if (answer.sniffed_type == "text/html" && answer.media_type == "text/plain" &&
        extension.empty()) {
        return "its bytes are text/html";
    }
    // A page can be named for a file, as /wiki/Node.js and /wiki/File:Map.png are.
    const bool is_page_about_file = html::is_html_type(answer.media_type) && !is_loaded &&
                                    (extension == "js" || path.contains(':'));
    const bool browsers_sniff = is_vague && !is_one_of(extension, "css js mjs svg html htm");
    if (!is_page_about_file && !browsers_sniff &&
        contradicts_extension(answer.media_type, extension)) {
        return fmt::format("its name ends in .{}", extension);
    }
    return {};
}

}  // namespace amble::audit
