#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "formats/dom/node.hpp"

namespace amble::dom::tree {

using html::Tag;

/// An index of a `LinkedTree`. 0 stands for no node.
using NodeId = std::uint32_t;
/// A tag name: the value of its `Tag` if it has one, else a higher number that holds for one page.
using NameId = std::uint32_t;

struct LinkedNode {
    std::span<const Attribute> attribute_list() const { return {attributes, attribute_count}; }

    /// An element's name in lower case, or a text node's characters.
    std::string_view data;
    const Attribute* attributes = nullptr;
    NameId name = 0;
    NodeId parent = 0;
    NodeId first_child = 0;
    NodeId last_child = 0;
    NodeId previous = 0;
    NodeId next = 0;
    /// In the stack of open elements; 0 if it is not open.
    std::uint32_t place = 0;
    std::uint16_t attribute_count = 0;
    NodeKind kind = NodeKind::text;
    /// `other` unless it is an HTML element.
    Tag tag = Tag::other;
    /// Whether it is in the list of active formatting elements.
    bool is_active = false;
    /// Whether it is an HTML or MathML text integration point.
    bool holds_html = false;
};

/// The tree while it is being built, when nodes must be able to move. Neighbouring text nodes are
/// not yet joined. Adding a node invalidates references to the others.
class LinkedTree {
public:
    static constexpr NodeId root = 1;

    explicit LinkedTree(std::size_t expected_size) {
        nodes_.reserve(expected_size);
        nodes_.emplace_back();
    }

    LinkedNode& operator[](NodeId id) { return nodes_[id]; }
    const LinkedNode& operator[](NodeId id) const { return nodes_[id]; }
    std::size_t size() const { return nodes_.size(); }

    NodeId add() {
        nodes_.emplace_back();
        return static_cast<NodeId>(nodes_.size() - 1);
    }
    /// An element of the same name and attributes, with no place yet.
    NodeId clone(NodeId id);

    /// `child` must have no parent. With no `before` it goes last.
    void insert(NodeId parent, NodeId child, NodeId before = 0) {
        LinkedNode& above = nodes_[parent];
        LinkedNode& node = nodes_[child];
        NodeId& link_back = before == 0 ? above.last_child : nodes_[before].previous;
        node.parent = parent;
        node.previous = link_back;
        node.next = before;
        (link_back == 0 ? above.first_child : nodes_[link_back].next) = child;
        link_back = child;
    }
    void detach(NodeId id);
    void move_children(NodeId from, NodeId to);

private:
    std::vector<LinkedNode> nodes_;
};

}  // namespace amble::dom::tree
