#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/html/tag.hpp"

namespace amble::dom {

struct Attribute {
    /// In lower case, SVG's too, and with any prefix: "viewbox", "xlink:href".
    std::string_view name;
    std::string_view value;
};

enum class NodeKind : std::uint8_t { text, html, svg, mathml };

/// An element's place among some of its parent's elements, counted from 1.
struct Rank {
    std::uint32_t from_start = 1;
    std::uint32_t from_end = 1;
};

/// How a document stores a node. Records lie in one array in document order, so a subtree is a run
/// of records, and no traversal needs a stack.
struct NodeRecord {
    /// An element's tag name, or a text node's characters.
    std::string_view data;
    std::span<const Attribute> attributes;
    std::uint32_t index = 0;
    /// How many records back the parent and the previous sibling are; 0 if there is none.
    std::uint32_t to_parent = 0;
    std::uint32_t to_previous = 0;
    /// Of the subtree, this node included.
    std::uint32_t size = 1;
    /// How many records ahead a `template`'s content is; 0 if it has none.
    std::uint32_t to_content = 0;
    Rank among_elements;
    Rank among_type;
    std::uint16_t depth = 0;
    NodeKind kind = NodeKind::text;
    html::Tag html_tag = html::Tag::other;
};

class NodeRange;

/// A view of an element or a piece of text, or null. It is one pointer, and is valid for as long
/// as its document's tree lives, even if the `Document` is moved.
class Node {
public:
    Node() = default;
    explicit Node(const NodeRecord* record) : record_(record) {}

    explicit operator bool() const { return record_ != nullptr; }
    bool operator==(const Node&) const = default;

    NodeKind kind() const { return record_->kind; }
    bool is_text() const { return kind() == NodeKind::text; }
    bool is_element() const { return !is_text(); }
    /// Whether this is the HTML element named `name`. SVG's `title` and `a` are not.
    [[gnu::always_inline]] bool is(std::string_view name) const {
        return kind() == NodeKind::html && same_name(record_->data, name);
    }
    bool is(html::Tag tag) const { return html_tag() == tag; }
    /// `other` for text, SVG and MathML, and for the names that `html::Tag` lacks.
    html::Tag html_tag() const { return record_->html_tag; }
    /// In lower case; empty for text.
    std::string_view tag() const { return is_text() ? std::string_view() : record_->data; }

    std::span<const Attribute> attributes() const { return record_->attributes; }
    /// `name` is in lower case.
    [[gnu::always_inline]] std::optional<std::string_view> attribute(std::string_view name) const {
        for (const Attribute& candidate : attributes()) {
            if (same_name(candidate.name, name)) {
                return candidate.value;
            }
        }
        return std::nullopt;
    }
    [[gnu::always_inline]] bool has_attribute(std::string_view name) const {
        return attribute(name).has_value();
    }
    /// The attribute's value, or nothing if it is absent.
    [[gnu::always_inline]] std::string_view value_of(std::string_view name) const {
        return attribute(name).value_or("");
    }

    /// A text node's characters; empty for an element.
    std::string_view data() const { return is_text() ? record_->data : std::string_view(); }
    /// All the text inside, as written, hidden or not: the DOM's `textContent`.
    std::string text() const;

    /// Its place in document order, below `Document::size()`: an index for tables of one's own.
    std::uint32_t index() const { return record_->index; }
    /// The `html` element has depth 0.
    std::uint32_t depth() const { return record_->depth; }
    /// How many nodes its subtree has, itself included.
    std::uint32_t size() const { return record_->size; }
    Rank rank_among_elements() const { return record_->among_elements; }
    Rank rank_among_type() const { return record_->among_type; }

    Node parent() const { return back(record_->to_parent); }
    Node first_child() const { return size() > 1 ? Node(record_ + 1) : Node(); }
    Node previous_sibling() const { return back(record_->to_previous); }
    [[gnu::always_inline]] Node next_sibling() const {
        const Node above = parent();
        const bool is_last = !above || index() + size() == above.index() + above.size();
        return is_last ? Node() : Node(record_ + size());
    }
    Node previous_element() const;
    Node next_element() const;
    /// Whether `other`, of the same document, is this node or inside it.
    bool contains(Node other) const {
        return other.index() >= index() && other.index() < index() + size();
    }

    /// What a `template` holds is no part of the page, so it is not among its children. It hangs
    /// from this copy of the element, which has no parent, and whose subtree's indexes are past
    /// `Document::size()`. Null if it holds nothing, and for a declarative shadow root
    /// (`<template shadowrootmode>`), which is shown and so has ordinary children.
    Node template_content() const {
        return record_->to_content == 0 ? Node() : Node(record_ + record_->to_content);
    }

    NodeRange children() const;
    /// Itself and everything inside it, in document order.
    NodeRange subtree() const;
    /// The node of the same document whose `index()` is `wanted`.
    Node at_index(std::uint32_t wanted) const { return Node(record_ - index() + wanted); }

private:
    /// Unlike `==`, this compiles to a few instructions where `wanted` is a literal.
    [[gnu::always_inline]] static bool same_name(std::string_view name, std::string_view wanted) {
        return name.size() == wanted.size() &&
               std::char_traits<char>::compare(name.begin(), wanted.begin(), wanted.size()) == 0;
    }
    Node back(std::uint32_t count) const { return count == 0 ? Node() : Node(record_ - count); }

    const NodeRecord* record_ = nullptr;
};

class NodeRange {
public:
    enum class Stride { node, sibling };

    class Iterator {
    public:
        using value_type = Node;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        Iterator(const NodeRecord* at, Stride stride) : at_(at), stride_(stride) {}

        Node operator*() const { return Node(at_); }
        Iterator& operator++() {
            at_ += stride_ == Stride::sibling ? at_->size : 1;
            return *this;
        }
        Iterator operator++(int) {
            const Iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const Iterator&) const = default;

    private:
        const NodeRecord* at_ = nullptr;
        Stride stride_ = Stride::node;
    };

    NodeRange(const NodeRecord* first, const NodeRecord* end, Stride stride)
        : begin_(first, stride), end_(end, stride) {}

    Iterator begin() const { return begin_; }
    Iterator end() const { return end_; }

private:
    Iterator begin_;
    Iterator end_;
};

static_assert(std::forward_iterator<NodeRange::Iterator>);

inline NodeRange Node::children() const {
    return {record_ + 1, record_ + size(), NodeRange::Stride::sibling};
}

inline NodeRange Node::subtree() const {
    return {record_, record_ + size(), NodeRange::Stride::node};
}

/// Visits a subtree in document order, without recursion. If `enter(node)` returns true, the node's
/// children are visited and then `leave(node)` is called; otherwise neither.
template <class Enter, class Leave>
// NOLINTNEXTLINE(misc-no-recursion): the selector matcher walks from inside a walk, to a limit
void walk(Node root, Enter enter, Leave leave) {
    Node node = root;
    while (true) {
        if (enter(node)) {
            if (const Node child = node.first_child()) {
                node = child;
                continue;
            }
            leave(node);
        }
        while (node != root && !node.next_sibling()) {
            node = node.parent();
            leave(node);
        }
        if (node == root) {
            return;
        }
        node = node.next_sibling();
    }
}

template <class Enter>
void walk(Node root, Enter enter) {
    walk(root, enter, [](Node) {});
}

}  // namespace amble::dom
