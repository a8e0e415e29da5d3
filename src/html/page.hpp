#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "url/url.hpp"

namespace amble::html {

/// Workspaces store these numbers.
enum class LinkKind : std::uint8_t {
    anchor = 0,   ///< `a` and `area`.
    frame = 1,    ///< `frame` and `iframe`.
    refresh = 2,  ///< `meta http-equiv=refresh`.
    embed = 3,    ///< Images, scripts, style sheets, fonts and media.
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
    std::string title;
    /// What the links point to, as browsers resolve them. Each spelling is parsed and listed once.
    std::vector<Url> targets;
    /// In document order.
    std::vector<Link> links;
    std::vector<Meta> metas;
};

struct ReadOptions {
    bool with_embeds = false;
};

/// Reads `bytes` in linear time. `content_type` is the header's value, which may name a charset.
Page read_page(std::string_view bytes, std::string_view content_type, const Url& url,
               ReadOptions options = {});

}  // namespace amble::html
