#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/dom/document.hpp"
#include "formats/dom/excerpt.hpp"
#include "formats/dom/selector.hpp"

namespace amble::dom {

/// Which of a page's text counts. The three narrow it in this order.
struct TextFilter {
    std::vector<Selector> ignore{};
    /// If there are any, just the elements that match one, each starting a line.
    std::vector<Selector> only{};
    /// Just the page's own content, without its site's template: see article/article.hpp.
    bool main = false;
};

/// What a reader sees: a line for each block or table row, with a tab between two cells. White
/// space is collapsed and no line is empty, except in preformatted text. The last line has no line
/// end. Closed accordions and tabs count, and style sheets are not applied.
std::string visible_text(const Document& document, const TextFilter& filter = {});
/// The same for one element, such as a heading or a link. Its ancestors play no part.
std::string visible_text(Node node);

/// `visible_text` with `TextFilter::main`.
std::string main_text(const Document& document);

/// The lines of `visible_text`, each marked as content if `main_text` has any of it, and else as
/// template. `filter.main` plays no part.
std::vector<TextBlock> text_blocks(const Document& document, const TextFilter& filter = {});

/// Whether `filter.only` is given, yet matches nothing that is visible and not ignored. The text is
/// then empty because the filter does not fit the page, not because the page says nothing.
bool only_matches_nothing(const Document& document, const TextFilter& filter);

/// `visible_text` for a page that `Document::parse` refuses. It parses the page in parts, in linear
/// time. An element that spans two parts has no effect in the second.
std::string text_without_tree(std::string_view utf8);

}  // namespace amble::dom
