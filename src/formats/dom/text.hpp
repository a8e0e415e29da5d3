#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/dom/document.hpp"
#include "formats/dom/selector.hpp"

namespace amble::dom {

/// Which of a page's text counts. The three narrow it in this order.
struct TextFilter {
    std::vector<Selector> ignore{};
    /// If there are any, just the elements that match one, each starting a line.
    std::vector<Selector> only{};
    /// Just the article, without the menus, sidebars and comments around it. Where no article
    /// stands out, the `main` element, or failing that everything.
    bool main = false;
};

/// What a reader sees: a line for each block, table row or line of a `pre`, with white space
/// collapsed. No line is empty, and the last has no line end. Style sheets are not applied.
std::string visible_text(const Document& document, const TextFilter& filter = {});
/// The same for one element, such as a heading or a link. Its ancestors play no part.
std::string visible_text(Node node);

/// `visible_text` with `TextFilter::main`.
std::string main_text(const Document& document);

/// Whether `filter.only` is given, yet matches nothing that is visible and not ignored. The text is
/// then empty because the filter does not fit the page, not because the page says nothing.
bool only_matches_nothing(const Document& document, const TextFilter& filter);

/// `visible_text` for a page that `Document::parse` refuses, in linear time. The two differ only
/// where misnested tags make a browser move text or reopen a hidden element.
std::string text_without_tree(std::string_view utf8);

}  // namespace amble::dom
