#include "formats/dom/excerpt.hpp"

#include <algorithm>
#include <utility>

#include "formats/dom/line_writer.hpp"

namespace amble::dom {

namespace {

/// A `template` has children only if it is a declarative shadow root. Only a host's first counts.
bool is_shadow_root(Node node) {
    return node.size() > 1 && node.is("template");
}

}  // namespace

Excerpt::Excerpt(Node root) : root_(root), entries_(root.size()) {
    Unfolder unfolder;
    std::vector<Node> shadow_roots;
    for (std::uint32_t at = 0; at < root.size();) {
        const Node node = root.at_index(root.index() + at);
        Layout layout = Layout::flow;
        if (node != root && is_shadow_root(node)) {
            shadow_roots.push_back(node);
        } else if (node.is_element()) {
            layout = unfolder.layout_of(node.kind(), node.tag(), node.attributes());
        }
        entries_[at] = {.layout = layout, .is_dropped = layout == Layout::none};
        at += layout == Layout::none ? node.size() : 1;
    }
    for (const Node shadow_root : shadow_roots) {
        if (has(shadow_root)) {
            assign_slots(shadow_root);
        }
    }
}

/// A host shows its shadow root, and of its other children only those that a slot takes.
void Excerpt::assign_slots(Node shadow_root) {
    std::unordered_map<std::string_view, Node> by_name;
    walk(shadow_root, [&](Node node) {
        if (node.is("slot")) {
            by_name.try_emplace(node.value_of("name"), node);
        }
        return node == shadow_root || !is_shadow_root(node);
    });
    for (const Node child : shadow_root.parent().children()) {
        if (child == shadow_root) {
            continue;
        }
        const auto slot = by_name.find(child.value_of("slot"));
        if (slot == by_name.end() || !has(slot->second) || is_shadow_root(child)) {
            hide(child);
            continue;
        }
        std::vector<Node>& shown = assigned_[slot->second.index()];
        if (shown.empty()) {
            std::ranges::for_each(slot->second.children(),
                                  [this](Node fallback) { hide(fallback); });
        }
        shown.push_back(child);
        entry(child).is_slotted = true;
        slots_.emplace(child.index(), slot->second);
    }
}

void Excerpt::hide(Node node) {
    drop(node);
    entry(node).layout = Layout::none;
}

void Excerpt::push_shown_children(Node node, std::vector<std::pair<Node, bool>>& stack) const {
    const auto first = static_cast<std::ptrdiff_t>(stack.size());
    if (const auto slot = assigned_.find(node.index()); slot != assigned_.end()) {
        for (const Node child : slot->second) {
            stack.emplace_back(child, false);
        }
    }
    for (const Node child : node.children()) {
        // What is kept of a host without its slot is read where it stands.
        if (!entry(child).is_slotted || !has(slots_.at(child.index()))) {
            stack.emplace_back(child, false);
        }
    }
    std::reverse(stack.begin() + first, stack.end());
}

void Excerpt::drop(Node node) {
    for (std::uint32_t at = node.index(); at < node.index() + node.size();) {
        const Node inner = node.at_index(at);
        at += has(inner) ? 1 : inner.size();
        entry(inner).is_dropped = true;
    }
}

void Excerpt::keep_only(std::span<const Node> parts) {
    enum class Role : std::uint8_t { outside, above, part };
    std::vector<Role> roles(entries_.size());
    const auto role = [&](Node node) -> Role& { return roles[node.index() - root_.index()]; };
    for (const Node part : parts) {
        role(part) = Role::part;
        for (Node node = part; node != root_ && role(node.parent()) == Role::outside;) {
            node = node.parent();
            role(node) = Role::above;
        }
    }
    walk(root_, [&](Node node) {
        if (role(node) == Role::outside) {
            drop(node);
        }
        return role(node) == Role::above;
    });
}

template <class OnText>
std::string Excerpt::write(Node part, OnText on_text) const {
    LineWriter writer;
    const auto enter = [&](Node node) {
        const Entry& state = entry(node);
        if (state.is_dropped || state.is_caption) {
            // A space keeps the words on either side apart. A line end would too, but then the
            // text would change whenever an ignored banner came or went.
            if (state.layout != Layout::none && state.layout != Layout::flow) {
                writer.space();
            }
            return false;
        }
        if (state.is_apart) {
            writer.end_line();
        }
        if (node.is_text()) {
            const std::size_t start = writer.size();
            writer.write(node.data());
            on_text(node, start, writer.size());
            return false;
        }
        writer.open(state.layout);
        return true;
    };
    walk_as_shown(part, enter, [&](Node node) { writer.close(layout(node)); });
    return std::move(writer).finish();
}

std::string Excerpt::text_of(Node part) const {
    return write(part, [](Node, std::size_t, std::size_t) {});
}

std::vector<TextBlock> Excerpt::blocks(const Excerpt& content) const {
    std::vector<std::pair<std::size_t, std::size_t>> spans;
    const std::string all = write(root_, [&](Node node, std::size_t start, std::size_t end) {
        if (start < end && content.has(node)) {
            spans.emplace_back(start, end);
        }
    });
    std::vector<TextBlock> lines;
    auto span = spans.begin();
    for (std::size_t start = 0; start < all.size();) {
        const std::size_t end = std::min(all.find('\n', start), all.size());
        while (span != spans.end() && span->second <= start) {
            ++span;
        }
        // A span starts with the line end before its first word, which is no part of that line.
        lines.push_back({all.substr(start, end - start), span != spans.end() && span->first < end});
        start = end + 1;
    }
    return lines;
}

}  // namespace amble::dom
