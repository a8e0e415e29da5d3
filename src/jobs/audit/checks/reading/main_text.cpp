#include "jobs/audit/checks/reading/main_text.hpp"

#include <algorithm>

#include "formats/dom/article/article.hpp"
#include "formats/dom/article/hints.hpp"
#include "formats/dom/excerpt.hpp"

namespace amble::audit {
namespace {

/// On a page of links the footer is the only prose, and would be taken for the article.
bool is_footer(dom::Node element) {
    return element.is("footer") || element.value_of("id") == "footer" ||
           element.value_of("class") == "footer";
}

dom::Excerpt without_furniture(dom::Node root) {
    dom::Excerpt excerpt(root);
    for (const dom::Node node : root.subtree()) {
        if (node != root && node.is_element() && excerpt.has(node) &&
            (node.is("aside") || is_footer(node) || dom::article::is_declared_furniture(node))) {
            excerpt.drop(node);
        }
    }
    return excerpt;
}

}  // namespace

std::string main_text_of(const Outline& outline) {
    // aria-hidden plays no part here: an open dialog puts it on all the rest of the page.
    const auto main = std::ranges::find_if(outline.elements(), [](dom::Node element) {
        return is_main_landmark(element) && dom::layout_of(element) != dom::Layout::none;
    });
    if (main != outline.elements().end()) {
        if (std::string text = without_furniture(*main).text(); !text.empty()) {
            return text;
        }
    }
    const dom::Document& document = outline.document();
    return dom::find_article(without_furniture(document.root()), document.title()).text();
}

}  // namespace amble::audit
