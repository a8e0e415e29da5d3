#include "formats/dom/excerpt.hpp"

#include <utility>

#include "formats/dom/line_writer.hpp"

namespace amble::dom {

Excerpt::Excerpt(Node root) : root_(root), entries_(root.size()) {
    walk(root, [&](Node node) {
        const Layout layout = layout_of(node);
        entry(node) = {.layout = layout, .is_dropped = layout == Layout::none};
        return has(node);
    });
}

void Excerpt::drop(Node node) {
    walk(node, [&](Node inner) { return !std::exchange(entry(inner).is_dropped, true); });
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

std::string Excerpt::text() const {
    LineWriter writer;
    const auto enter = [&](Node node) {
        const Entry& state = entry(node);
        if (state.is_dropped) {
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
        writer.open(state.layout);
        writer.write(node.data());
        return true;
    };
    walk(root_, enter, [&](Node node) { writer.close(layout(node)); });
    return std::move(writer).finish();
}

}  // namespace amble::dom
