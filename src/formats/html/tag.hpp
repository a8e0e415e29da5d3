#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace amble::html {

/// The elements that parsing has to tell apart, and other common ones. Any other is `other`.
// clang-format off
enum class Tag : std::uint8_t {
    other, a, abbr, address, annotation_xml, applet, area, article, aside, audio, b, base, basefont,
    bgsound, big, blockquote, body, br, button, canvas, caption, center, cite, code, col, colgroup,
    datalist, dd, del, desc, details, dialog, dir, div, dl, dt, em, embed, fieldset, figcaption,
    figure, font, footer, foreign_object, form, frame, frameset, g, h1, h2, h3, h4, h5, h6, head,
    header, hgroup, hr, html, i, iframe, image, img, input, ins, kbd, keygen, label, legend, li,
    link, listing, main, malignmark, mark, marquee, math, menu, meta, mglyph, mi, mn, mo, ms, mtext,
    nav, nobr, noembed, noframes, noscript, object, ol, optgroup, option, p, param, path, picture,
    plaintext, pre, q, rb, rp, rt, rtc, ruby, s, samp, script, search, section, select, slot, small,
    source, span, strike, strong, style, sub, summary, sup, svg, table, tbody, td, template_element,
    textarea, tfoot, th, thead, time, title, tr, track, tt, u, ul, use, var, video, wbr, xmp,
};
// clang-format on

constexpr std::size_t tag_count = std::to_underlying(Tag::xmp) + 1;

class TagSet {
public:
    constexpr TagSet(std::initializer_list<Tag> tags) {
        for (const Tag tag : tags) {
            members_[std::to_underlying(tag)] = true;
        }
    }

    constexpr bool contains(Tag tag) const { return members_[std::to_underlying(tag)]; }

private:
    std::array<bool, tag_count> members_{};
};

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
