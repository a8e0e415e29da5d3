#include "formats/dom/tree/linked_tree.hpp"

namespace amble::dom::tree {

NodeId LinkedTree::clone(NodeId id) {
    const LinkedNode original = nodes_[id];
    const NodeId copy = add();
    nodes_[copy] = {.data = original.data,
                    .attributes = original.attributes,
                    .name = original.name,
                    .attribute_count = original.attribute_count,
                    .kind = original.kind,
                    .tag = original.tag};
    return copy;
}

void LinkedTree::detach(NodeId id) {
    LinkedNode& node = nodes_[id];
    if (node.parent == 0) {
        return;
    }
    LinkedNode& above = nodes_[node.parent];
    (node.previous == 0 ? above.first_child : nodes_[node.previous].next) = node.next;
    (node.next == 0 ? above.last_child : nodes_[node.next].previous) = node.previous;
    node.parent = node.previous = node.next = 0;
}

void LinkedTree::move_children(NodeId from, NodeId to) {
    while (const NodeId child = nodes_[from].first_child) {
        detach(child);
        insert(to, child);
    }
}

}  // namespace amble::dom::tree
