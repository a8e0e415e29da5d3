#pragma once

#include "formats/html/tag.hpp"

// The groups of HTML elements that the standard's tree construction refers to.
namespace amble::dom::tree::category {

using enum html::Tag;
using html::TagSet;

// clang-format off
constexpr TagSet special{
    address, applet, area, article, aside, base, basefont, bgsound, blockquote, body, br, button,
    caption, center, col, colgroup, dd, details, dir, div, dl, dt, embed, fieldset, figcaption,
    figure, footer, form, frame, frameset, h1, h2, h3, h4, h5, h6, head, header, hgroup, hr, html,
    iframe, img, input, keygen, li, link, listing, main, marquee, menu, meta, nav, noembed,
    noframes, noscript, object, ol, p, param, plaintext, pre, script, search, section, select,
    source, style, summary, table, tbody, td, template_element, textarea, tfoot, th, thead, title,
    tr, track, ul, wbr, xmp};

/// An element outside one of these is not "in scope".
constexpr TagSet bounds_scope{
    applet, caption, html, marquee, object, select, table, td, template_element, th};

/// The special elements that a new `li`, `dd` or `dt` looks through for one to close.
constexpr TagSet transparent_to_items{address, div, p};

/// Those that just close a `p` and open.
constexpr TagSet block{
    address, article, aside, blockquote, center, details, dialog, dir, div, dl, fieldset,
    figcaption, figure, footer, header, hgroup, main, menu, nav, ol, p, search, section, summary,
    ul};

constexpr TagSet formatting{a, b, big, code, em, font, i, nobr, s, small, strike, strong, tt, u};
constexpr TagSet heading{h1, h2, h3, h4, h5, h6};
constexpr TagSet implied_end{dd, dt, li, optgroup, option, p, rb, rp, rt, rtc};

/// Handled by the rules of "in head" wherever they stand.
constexpr TagSet metadata{
    base, basefont, bgsound, link, meta, noframes, script, style, template_element, title};
constexpr TagSet allowed_in_head_noscript{basefont, bgsound, link, meta, noframes, style};

constexpr TagSet table_part{caption, col, colgroup, tbody, td, tfoot, th, thead, tr};
constexpr TagSet table_section{tbody, tfoot, thead};
constexpr TagSet cell{td, th};
/// What is put straight into one of these is moved to before its table.
constexpr TagSet fosters{table, tbody, tfoot, thead, tr};
// clang-format on

}  // namespace amble::dom::tree::category
