#include "formats/dom/document.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "formats/dom/guarded_parser.hpp"
#include "formats/dom/screen.hpp"
#include "formats/dom/tree.hpp"

namespace amble::dom {
namespace {

Node first_named(const NodeRange& nodes, std::string_view tag) {
    const auto found = std::ranges::find_if(nodes, [&](Node node) { return node.is(tag); });
    return found == nodes.end() ? Node() : *found;
}

}  // namespace

Result<Document> Document::parse(std::string_view utf8) {
    const Result<std::string> source = screen(utf8);
    if (!source) {
        return std::unexpected(source.error());
    }
    GuardedParser parser(*source);
    const Result<const GumboInternalNode*> root = parser.parse();
    if (!root) {
        return std::unexpected(root.error());
    }
    Result<std::unique_ptr<Tree>> tree = copy_tree(**root);
    if (!tree) {
        return std::unexpected(tree.error());
    }
    return Document(std::move(*tree));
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
