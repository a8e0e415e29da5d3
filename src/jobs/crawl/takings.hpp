#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "formats/url/url.hpp"

namespace amble::crawl {

/// `--files`.
struct FileTypes {
    bool all = false;
    /// In lower case, without their dots.
    std::vector<std::string> suffixes;

    bool covers(std::string_view suffix) const;
};

Result<FileTypes> parse_file_types(std::string_view text);

/// What a crawl takes besides the pages that links lead to.
struct Takings {
    /// Documents, the pages of sitemaps, and those that `link` elements name.
    bool whole_site = false;
    bool embeds = false;
    bool follows_nofollow = false;
    FileTypes files;

    bool any_files() const { return whole_site || files.all || !files.suffixes.empty(); }
    /// Whether a link is followed, by its name alone.
    bool takes_link(const Url& url) const;
    /// Whether the body of a linked file is kept, once its headers have come. `file_name` is that
    /// of its Content-Disposition, or empty.
    bool takes_file(const Url& url, std::string_view media_type,
                    std::string_view file_name = {}) const;
};

}  // namespace amble::crawl
