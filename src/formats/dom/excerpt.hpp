#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/dom/layout.hpp"
#include "formats/dom/node.hpp"

namespace amble::dom {

/// The part of a subtree that is to be read. It starts as all that is visible, and only shrinks.
class Excerpt {
public:
    explicit Excerpt(Node root);

    Node root() const { return root_; }
    bool has(Node node) const { return !entry(node).is_dropped; }
    Layout layout(Node node) const { return entry(node).layout; }

    /// Takes out `node` and all inside it. Dropping every node of a tree takes linear time.
    void drop(Node node);
    /// Takes out whatever is neither inside one of `parts` nor an ancestor of one.
    void keep_only(std::span<const Node> parts);
    /// Starts a new line at `node`.
    void set_apart(Node node) { entry(node).is_apart = true; }

    std::string text() const;

private:
    struct Entry {
        Layout layout = Layout::none;
        bool is_dropped = true;
        bool is_apart = false;
    };

    Entry& entry(Node node) { return entries_[node.index() - root_.index()]; }
    const Entry& entry(Node node) const { return entries_[node.index() - root_.index()]; }

    Node root_;
    std::vector<Entry> entries_;
};

}  // namespace amble::dom
