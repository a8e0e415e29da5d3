#include "formats/dom/node.hpp"

namespace amble::dom {

std::string Node::text() const {
    std::string all;
    for (const Node node : subtree()) {
        all += node.data();
    }
    return all;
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
