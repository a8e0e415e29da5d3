#include "formats/dom/node.hpp"

namespace amble::dom {

std::optional<std::string_view> Node::attribute(std::string_view name) const {
    for (const Attribute& candidate : attributes()) {
        if (candidate.name == name) {
            return candidate.value;
        }
    }
    return std::nullopt;
}

std::string Node::text() const {
    std::string all;
    for (const Node node : subtree()) {
        all += node.data();
    }
    return all;
}

Node Node::next_sibling() const {
    const Node above = parent();
    const bool is_last = !above || index() + size() == above.index() + above.size();
    return is_last ? Node() : Node(record_ + size());
}

Node Node::previous_element() const {
    Node node = previous_sibling();
    while (node && node.is_text()) {
        node = node.previous_sibling();
    }
    return node;
}

Node Node::next_element() const {
    Node node = next_sibling();
    while (node && node.is_text()) {
        node = node.next_sibling();
    }
    return node;
}

}  // namespace amble::dom
