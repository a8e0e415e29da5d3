#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/html/scan.hpp"
#include "formats/url/url.hpp"

namespace amble::html {

// What goes past these limits is dropped. Lengths are in bytes.
constexpr std::size_t longest_title = 1000;
constexpr std::size_t longest_link_text = 200;
constexpr std::size_t longest_rel = 200;
constexpr std::size_t longest_meta = 4000;
constexpr std::size_t most_links = 200'000;
constexpr std::size_t most_metas = 2000;

/// Workspaces store these numbers.
enum class LinkKind : std::uint8_t {
    anchor = 0,    ///< `a` and `area`.
    frame = 1,     ///< `frame` and `iframe`.
    refresh = 2,   ///< `meta http-equiv=refresh`.
    embed = 3,     ///< Images, scripts, style sheets, fonts and media.
    relation = 4,  ///< A `link` to another page, such as `rel=next`.
};

struct Link {
    /// An index into `Page::targets`.
    std::uint32_t target = 0;
    LinkKind kind = LinkKind::anchor;
    /// With white space collapsed; an image's `alt` if there is no other.
    std::string text;
    /// In lower case, with white space collapsed.
    std::string rel;
};

/// A `meta` element that has a name.
struct Meta {
    /// In lower case.
    std::string name;
    std::string content;
};

/// What one pass over an HTML document finds. All of its text is valid UTF-8.
struct Page {
    /// The Encoding Standard's name, such as "UTF-8" or "windows-1252".
    std::string charset;
    /// With white space collapsed.
    std::string title;
    /// What the links point to, as browsers resolve them. Each spelling is parsed and listed once,
    /// so `a` and `./a` give two equal entries.
    std::vector<Url> targets;
    /// In document order.
    std::vector<Link> links;
    std::vector<Meta> metas;
    /// There were too many links, or their addresses came to too much, and the last are left out.
    bool has_unread_links = false;
};

/// The warning for that.
constexpr std::string_view too_many_links =
    "has over 200,000 links or 32 MB of addresses, and the rest are left out";

struct ReadOptions {
    /// Whether to list links of the kinds `embed` and `relation`, and frames that load late.
    bool with_embeds = false;
    Scanner scanner = fastest_scanner();
};

/// Reads `bytes` in linear time. `content_type` is the header's value, which may name a charset.
Page read_page(std::string_view bytes, std::string_view content_type, const Url& url,
               ReadOptions options = {});

}  // namespace amble::html
