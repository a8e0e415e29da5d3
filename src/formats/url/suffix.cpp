#include "formats/url/suffix.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/text.hpp"

namespace amble {
namespace {

// A missing extension only costs one response's headers, but a wrong one loses a page. So the list
// omits common top-level domains (com, org, ai, cc, md, pl, ps, rs, sh, so), server scripts (php,
// asp, do, cgi), extensions that look like names or initials (c, h, ts, go), and numbers.
constexpr std::string_view bulky_list =
    // Sound and video
    "3g2 3gp aac aif aiff asf asx avi f4v flac flv m2ts m3u m3u8 m4a m4b m4v mid midi mka mkv mov "
    "mp2 mp3 mp4 mpeg mpg oga ogg ogv opus rmvb swf vob wav weba webm wma wmv "
    // Archives
    "7z bz2 cpio gz lz4 lzh lzma rar tar tbz tbz2 tgz txz wacz warc xz zip zst "
    // Programs, packages and disk images
    "aab apk appimage appx bin crx deb dll dmg dylib exe img ipa iso jar msi msix nupkg ova pkg "
    "pyc qcow2 rpm vdi vhd vmdk whl xpi ";

constexpr std::string_view other_files_list =
    // Images
    "apng avif bmp cr2 cur dng emf eps gif heic heif icns ico jfif jp2 jpe jpeg jpg jxl nef pbm "
    "pgm png pnm ppm psd svg svgz tga tif tiff webp wmf xcf "
    // Documents and subtitles
    "azw3 chm djvu doc docm docx dotx dvi dwg dxf epub mobi odg odp ods odt pdf potx pps ppsx ppt "
    "pptm pptx rtf vsdx xls xlsb xlsm xlsx xltx xps srt vtt "
    // Fonts, styles and scripts
    "eot otf ttc ttf woff woff2 css scss cjs js mjs wasm "
    // Data and feeds
    "atom avro csv geojson glb gltf gpx hdf5 ics json jsonl jsonld kml kmz ndjson npy npz onnx "
    "opml parquet pkl rdf rss sqlite sqlite3 stl toml torrent tsv vcf xml yaml yml "
    // Signatures
    "asc crt md5 pem sha1 sha256 sha512 "
    // Source and plain text
    "bib cpp cxx dtd hpp hxx ipynb ps1 py pyi rb sql tex txt wsdl xsd xsl xslt ";

/// A suffix of up to eight characters as one number, in lower case.
using Packed = std::uint64_t;

constexpr Packed pack(std::string_view suffix) {
    Packed packed = 0;
    for (const char c : suffix) {
        packed = (packed << 8) | static_cast<unsigned char>(to_lower(c));
    }
    return packed;
}

template <const std::string_view& List>
constexpr auto sorted_suffixes = [] {
    std::array<Packed, std::ranges::count(List, ' ')> suffixes{};
    std::string_view rest = List;
    for (Packed& packed : suffixes) {
        const std::string_view suffix(rest.begin(), std::ranges::find(rest, ' '));
        packed = pack(suffix);
        rest.remove_prefix(suffix.size() + 1);
    }
    std::ranges::sort(suffixes);
    return suffixes;
}();

}  // namespace

std::string_view suffix_of(const Url& url) {
    std::string_view name = url.path().substr(url.path().rfind('/') + 1);
    // Java servers append ";jsessionid=..." to the name.
    if (name.contains('=')) {
        name = split_once(name, ';').first;
    }
    const std::size_t dot = name.rfind('.');
    return dot == std::string_view::npos ? "" : name.substr(dot + 1);
}

SuffixKind kind_of_suffix(std::string_view suffix) {
    if (suffix.empty() || suffix.size() > sizeof(Packed)) {
        return SuffixKind::page;
    }
    const Packed packed = pack(suffix);
    if (std::ranges::binary_search(sorted_suffixes<other_files_list>, packed)) {
        return SuffixKind::file;
    }
    return std::ranges::binary_search(sorted_suffixes<bulky_list>, packed) ? SuffixKind::bulky
                                                                           : SuffixKind::page;
}

bool has_non_page_suffix(const Url& url) {
    return kind_of_suffix(suffix_of(url)) != SuffixKind::page;
}

}  // namespace amble
