// The sitemap reader that `amble watch` and `amble audit` use. It fetches nothing.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace amble {
inline namespace v1 {

struct SitemapEntry {
    /// Wide enough for any year that a sitemap can name.
    using Time = std::chrono::time_point<std::chrono::system_clock, std::chrono::milliseconds>;

    /// An absolute http or https URL, perhaps on another host than the sitemap's.
    std::string url;
    /// Whether it is a further sitemap, as in an index, and not a page.
    bool is_sitemap = false;
    /// When it last changed, as written. Empty if the file does not say.
    std::string date;
    /// The parsed `date`. Nothing if that is empty or invalid.
    std::optional<Time> time;
};

struct Sitemap {
    /// In the file's order, including those before and after a syntax error.
    std::vector<SitemapEntry> entries;
    /// How many entries were left out, since they hold no web address.
    std::uint64_t skipped = 0;
    /// Why the file may list more than `entries`: it is truncated, damaged, or not a sitemap. Only
    /// if this is empty can you conclude that a page is not listed.
    std::string error;
};

/// Reads an XML sitemap or index, a text list, or an RSS or Atom feed, gzipped or not, up to
/// 50 MiB unzipped. What is wrong with `bytes` goes to `Sitemap::error`.
///
/// `url` is the file's own address, which only relative entries need. Throws
/// `std::invalid_argument` if it is given and is no absolute http or https URL.
[[nodiscard]] Sitemap read_sitemap(std::string_view bytes, std::string_view url = {});

}  // namespace v1
}  // namespace amble
#pragma GCC visibility pop
