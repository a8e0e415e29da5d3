#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/dom/text.hpp"

namespace amble::dom {

/// The later in this list, the surer it is that text there is the page's own.
enum class Place : std::uint8_t {
    /// The site's template, by the page's structure: a menu, a footer, a list of related pages.
    frame,
    /// Beside the content. This page alone cannot tell whether it is template.
    margin,
    content,
};

/// What a line's position among its neighbours means.
enum class Position : std::uint8_t {
    /// Nothing marks it as one of several, so it may be the value of the label before it.
    flat,
    /// It is an item, a row or a heading, or part of a card.
    item,
    /// It is in a numbered list.
    ranked,
};

struct PlacedLink {
    std::string label;
    /// As written.
    std::string target;
};

/// A line of a page's text, and where it stands. It refers to other lines by their indices.
struct PlacedLine {
    std::string text;
    Place place = Place::content;
    Position position = Position::flat;
    /// The page marks it as content, by `main` or `article`.
    bool is_in_main = false;
    /// 0 unless it is a heading.
    int level = 0;
    /// The heading that it stands under, or the title of its card.
    std::optional<std::uint32_t> parent;
    /// The line before its list or table.
    std::optional<std::uint32_t> lead_in;
    /// The first row of its table.
    std::optional<std::uint32_t> header_row;
    /// If its card stands for another page, the line whose first link leads there.
    std::optional<std::uint32_t> teaser;
    /// None for a line of the frame.
    std::vector<PlacedLink> links;
};

/// The page's title, which may be empty, and then the lines of `visible_text`, with pictures named
/// in brackets: "Export\t[Included]". What `filter.only` or `filter.main` chooses is all content.
/// It takes linear time.
std::vector<PlacedLine> placed_lines(const Document& document, const TextFilter& filter = {});

}  // namespace amble::dom
