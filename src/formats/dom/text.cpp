#include "formats/dom/text.hpp"

#include <algorithm>

#include "formats/dom/article/article.hpp"
#include "formats/dom/excerpt.hpp"
#include "formats/dom/filtered.hpp"

namespace amble::dom {
namespace {

Excerpt without_ignored(const Document& document, const TextFilter& filter) {
    Excerpt excerpt(document.root());
    for (const Selector& selector : filter.ignore) {
        for (const Node node : selector.select(document)) {
            excerpt.drop(node);
        }
    }
    return excerpt;
}

/// The outermost elements of `excerpt` that `filter.only` matches, in document order.
std::vector<Node> chosen_parts(const Excerpt& excerpt, const TextFilter& filter) {
    std::vector<Node> matches;
    for (const Selector& selector : filter.only) {
        const std::vector<Node> found = selector.select(excerpt.root());
        matches.insert(matches.end(), found.begin(), found.end());
    }
    std::ranges::sort(matches, {}, &Node::index);
    std::vector<Node> parts;
    for (const Node node : matches) {
        if (excerpt.has(node) && (parts.empty() || !parts.back().contains(node))) {
            parts.push_back(node);
        }
    }
    return parts;
}

}  // namespace

Excerpt filtered(const Document& document, const TextFilter& filter) {
    Excerpt excerpt = without_ignored(document, filter);
    if (!filter.only.empty()) {
        const std::vector<Node> parts = chosen_parts(excerpt, filter);
        excerpt.keep_only(parts);
        for (const Node part : parts) {
            excerpt.set_apart(part);
        }
    }
    return excerpt;
}

std::string visible_text(const Document& document, const TextFilter& filter) {
    const Excerpt excerpt = filtered(document, filter);
    return filter.main ? find_article(excerpt, document.title()).text() : excerpt.text();
}

std::string visible_text(Node node) {
    return Excerpt(node).text();
}

std::string main_text(const Document& document) {
    return visible_text(document, {.main = true});
}

std::vector<TextBlock> text_blocks(const Document& document, const TextFilter& filter) {
    const Excerpt excerpt = filtered(document, filter);
    return excerpt.blocks(find_article(excerpt, document.title()));
}

bool only_matches_nothing(const Document& document, const TextFilter& filter) {
    return !filter.only.empty() && chosen_parts(without_ignored(document, filter), filter).empty();
}

}  // namespace amble::dom
