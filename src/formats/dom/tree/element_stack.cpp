#include "formats/dom/tree/element_stack.hpp"

#include <ranges>

namespace amble::dom::tree {

void ElementStack::push(NodeId id) {
    LinkedNode& node = nodes_[id];
    const bool is_html = node.kind == NodeKind::html;
    const bool is_foreign_boundary =
        node.holds_html ||
        (node.kind == NodeKind::mathml && node.name == std::to_underlying(Tag::annotation_xml));
    const bool is_special = category::special.contains(node.tag) || is_foreign_boundary;
    const bool bounds_items = is_special && !category::transparent_to_items.contains(node.tag);
    const bool bounds_scope = category::bounds_scope.contains(node.tag) || is_foreign_boundary;

    const std::uint32_t slot = (2 * node.name) + (is_html ? 0 : 1);
    if (slot >= innermost_.size()) [[unlikely]] {
        innermost_.resize(2 * std::size_t{slot});
    }
    const Place place = node.place = top() + 1;
    const Entry& below = entries_.back();
    entries_.push_back({.node = id,
                        .slot = slot,
                        .same_name = std::exchange(innermost_[slot], place),
                        .html = is_html ? place : below.html,
                        .special = is_special ? place : below.special,
                        .item_boundary = bounds_items ? place : below.item_boundary,
                        .scope_boundary = bounds_scope ? place : below.scope_boundary,
                        .tag = node.tag});
}

void ElementStack::remove(Place place) {
    std::vector<NodeId> inside;
    while (top() > place) {
        inside.push_back(current());
        pop();
    }
    pop();
    for (const NodeId id : inside | std::views::reverse) {
        push(id);
    }
}

}  // namespace amble::dom::tree
