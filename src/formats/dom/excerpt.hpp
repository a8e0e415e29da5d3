#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/dom/layout.hpp"
#include "formats/dom/node.hpp"

namespace amble::dom {

/// A line of a page's text: a paragraph, heading, item, table row or line of code.
struct TextBlock {
    std::string text;
    /// Whether it is the page's own content, as opposed to its site's template.
    bool is_content = false;

    bool operator==(const TextBlock&) const = default;
};

/// The part of a subtree that is to be read. It starts as all that a reader can see, with panels
/// unfolded and shadow roots shown, and only shrinks.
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
    bool is_apart(Node node) const { return entry(node).is_apart; }
    /// Says that `node` describes a picture. Plain text has no pictures, and leaves it out.
    void mark_caption(Node node) { entry(node).is_caption = true; }
    bool is_caption(Node node) const { return entry(node).is_caption; }

    /// As `walk`, but in the order in which a browser shows the nodes: the children of a shadow
    /// root's host are visited inside their slots. Dropped nodes are entered too.
    template <class Enter, class Leave>
    void walk_as_shown(Node part, Enter enter, Leave leave) const;

    std::string text() const { return text_of(root_); }
    std::string text_of(Node part) const;
    /// The lines of `text()`. Those of which `content`, a narrower copy of this excerpt, has any
    /// part are marked.
    std::vector<TextBlock> blocks(const Excerpt& content) const;

private:
    struct Entry {
        Layout layout = Layout::none;
        bool is_dropped : 1 = true;
        bool is_apart : 1 = false;
        bool is_caption : 1 = false;
        bool is_slotted : 1 = false;
    };

    void assign_slots(Node shadow_root);
    void hide(Node node);
    /// Adds what is shown inside `node` to `stack`, last first.
    void push_shown_children(Node node, std::vector<std::pair<Node, bool>>& stack) const;

    /// Calls `on_text(node, start, end)` with the bytes that each text node has added.
    template <class OnText>
    std::string write(Node part, OnText on_text) const;

    Entry& entry(Node node) { return entries_[node.index() - root_.index()]; }
    const Entry& entry(Node node) const { return entries_[node.index() - root_.index()]; }

    Node root_;
    std::vector<Entry> entries_;
    /// By the index of a slot, what it shows.
    std::unordered_map<std::uint32_t, std::vector<Node>> assigned_;
    /// By the index of a node that `is_slotted`.
    std::unordered_map<std::uint32_t, Node> slots_;
};

template <class Enter, class Leave>
void Excerpt::walk_as_shown(Node part, Enter enter, Leave leave) const {
    if (assigned_.empty()) {
        walk(part, enter, leave);
        return;
    }
    // Each node comes with whether it has been entered.
    for (std::vector<std::pair<Node, bool>> stack{{part, false}}; !stack.empty();) {
        const auto [node, is_entered] = stack.back();
        stack.pop_back();
        if (is_entered) {
            leave(node);
        } else if (enter(node)) {
            stack.emplace_back(node, true);
            push_shown_children(node, stack);
        }
    }
}

}  // namespace amble::dom
