#include "formats/dom/document.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "formats/dom/limits.hpp"
#include "formats/dom/tree/builder.hpp"
#include "formats/dom/tree/flatten.hpp"

namespace amble::dom {

/// What a `Document` owns. The records point into the other two.
struct Tree {
    std::string source;
    tree::Arena arena;
    std::vector<NodeRecord> records;
};

namespace {

std::unexpected<Error> too_large_for_a_tree(const std::string& reason) {
    return bad_input("the page's HTML " + reason, "selectors and main text need a smaller page");
}

Node first_named(const NodeRange& nodes, std::string_view tag) {
    const auto found = std::ranges::find_if(nodes, [&](Node node) { return node.is(tag); });
    return found == nodes.end() ? Node() : *found;
}

}  // namespace

Result<Document> Document::parse(std::string_view utf8, TokenObserver* observer) {
    if (size_of(utf8) > largest_document) {
        return too_large_for_a_tree("is larger than " + format_bytes(largest_document));
    }
    auto tree = std::make_unique<Tree>();
    tree->source = utf8;
    tree::Builder builder(tree->source, tree->arena);
    if (builder.build(observer) < utf8.size()) {
        return too_large_for_a_tree("has more than " + format_count(most_nodes) +
                                    " elements, attributes and pieces of text");
    }
    tree->records = tree::flatten(builder.result(), tree->arena);
    return Document(std::move(tree));
}

Document Document::parse_part(std::string_view& utf8) {
    auto tree = std::make_unique<Tree>();
    tree::Builder builder(utf8, tree->arena);
    utf8.remove_prefix(builder.build());
    tree->records = tree::flatten(builder.result(), tree->arena);
    return Document(std::move(tree));
}

Document::Document(std::unique_ptr<const Tree> tree) : tree_(std::move(tree)) {}
Document::Document(Document&& other) noexcept = default;
Document& Document::operator=(Document&& other) noexcept = default;
Document::~Document() = default;

Node Document::root() const {
    return Node(tree_->records.data());
}

Node Document::head() const {
    return first_named(root().children(), "head");
}

Node Document::body() const {
    return first_named(root().children(), "body");
}

std::vector<Node> Document::elements(std::string_view tag) const {
    std::vector<Node> found;
    for (const Node node : nodes()) {
        if (node.is(tag)) {
            found.push_back(node);
        }
    }
    return found;
}

std::string Document::title() const {
    const Node element = first_named(nodes(), "title");
    return element ? collapse_spaces(element.text()) : std::string();
}

}  // namespace amble::dom
