#pragma once

#include <cstdint>
#include <string_view>

namespace amble::html {

/// The elements that reading a page without a tree has to tell apart. Any other is `other`.
// clang-format off
enum class Tag : std::uint8_t {
    other, a, annotation_xml, area, article, aside, audio, b, base, big, blockquote, body, br,
    button, caption, center, code, col, dd, desc, div, dl, dt, em, embed, figcaption, figure, font,
    footer, foreign_object, frame, h1, h2, h3, h4, h5, h6, head, header, hr, html, i, iframe, image,
    img, input, label, li, link, listing, main, math, menu, meta, mi, mn, mo, ms, mtext, nav, nobr,
    noembed, noframes, noscript, object, ol, p, param, picture, plaintext, pre, ruby, s, script,
    section, small, source, span, strike, strong, style, sub, sup, svg, table, td, template_element,
    textarea, th, title, tr, track, tt, u, ul, use, var, video, wbr, xmp,
};
// clang-format on

/// `name` may be in any case. The `readable` bytes from its start on must be safe to read: knowing
/// that there are more than its own saves a loop.
Tag tag_named(std::string_view name, std::size_t readable = 0);
/// In lower case; empty for `other`.
std::string_view name_of(Tag tag);

/// Has no content and no end tag.
bool is_void(Tag tag);
/// Its start tag ends the SVG or MathML that it stands in.
bool leaves_foreign_content(Tag tag);
/// Starts a new line or cell, and so parts the words on either side.
bool parts_words(Tag tag);
/// Can come before the body starts.
bool belongs_in_head(Tag tag);

}  // namespace amble::html
