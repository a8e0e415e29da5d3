#include "jobs/crawl/takings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "formats/url/suffix.hpp"

namespace amble::crawl {
namespace {

constexpr auto bulky_types = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"application/zip", "zip"},
    {"application/x-zip-compressed", "zip"},
    {"application/gzip", "gz"},
    {"application/x-gzip", "gz"},
    {"application/x-tar", "tar"},
    {"application/x-bzip2", "bz2"},
    {"application/x-xz", "xz"},
    {"application/zstd", "zst"},
    {"application/x-7z-compressed", "7z"},
    {"application/vnd.rar", "rar"},
    {"application/x-rar-compressed", "rar"},
    {"application/java-archive", "jar"},
    {"application/x-msi", "msi"},
    {"application/x-msdownload", "exe"},
    {"application/x-apple-diskimage", "dmg"},
    {"application/x-iso9660-image", "iso"},
    {"application/vnd.android.package-archive", "apk"},
    {"application/vnd.debian.binary-package", "deb"},
    {"audio/mpeg", "mp3"},
    {"video/quicktime", "mov"},
});

/// The usual suffix of an archive, an installer, audio or video. Empty for any other type.
std::string_view bulky_suffix_for(std::string_view type) {
    for (const auto& [known, suffix] : bulky_types) {
        if (known == type) {
            return suffix;
        }
    }
    const auto [group, subtype] = split_once(type, '/');
    return group == "audio" || group == "video" ? subtype : "";
}

std::string_view after_last_dot(std::string_view name) {
    return name.substr(name.rfind('.') + 1);
}

}  // namespace

bool FileTypes::covers(std::string_view suffix) const {
    return all || std::ranges::any_of(suffixes, [suffix](const std::string& one) {
               return equals_ignoring_case(one, suffix);
           });
}

Result<FileTypes> parse_file_types(std::string_view text) {
    FileTypes types;
    const std::vector<std::string_view> words = split(text, ",; ");
    for (const std::string_view word : words) {
        // People write "*.zip" and "tar.gz" too.
        const std::string suffix = lowercase(after_last_dot(word));
        if (suffix.empty() || !std::ranges::all_of(suffix, is_alnum)) {
            return bad_input(fmt::format("{} is not a file's suffix", in_quotes(word)),
                             "write `all`, or a list like zip,mp3");
        }
        types.all = types.all || suffix == "all";
        if (suffix != "all" && suffix != "none") {
            types.suffixes.push_back(suffix);
        }
    }
    if (words.empty()) {
        return bad_input("no type of file is named", "write `all`, or a list like zip,mp3");
    }
    return types;
}

bool Takings::takes_link(const Url& url) const {
    const std::string_view suffix = suffix_of(url);
    const SuffixKind kind = kind_of_suffix(suffix);
    return kind == SuffixKind::page || (kind == SuffixKind::file && whole_site) ||
           files.covers(suffix);
}

bool Takings::takes_file(const Url& url, std::string_view media_type,
                         std::string_view file_name) const {
    const std::string_view suffix = file_name.empty() ? suffix_of(url) : after_last_dot(file_name);
    const std::string_view usual_suffix = bulky_suffix_for(media_type);
    if (files.covers(suffix) || files.covers(usual_suffix) ||
        files.covers(split_once(media_type, '/').second)) {
        return true;
    }
    // A server may well call a DOCX file a ZIP archive, so a known suffix counts for more.
    const SuffixKind kind = kind_of_suffix(suffix);
    return whole_site &&
           (kind == SuffixKind::page ? usual_suffix.empty() : kind == SuffixKind::file);
}

}  // namespace amble::crawl
