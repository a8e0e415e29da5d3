#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "formats/dom/node.hpp"

// How a browser's own style sheet lays elements out, as far as plain text can show it.
namespace amble::dom {

enum class Layout : std::uint8_t {
    none,          ///< Not shown.
    flow,          ///< Part of the line around it, even in mid-word.
    box,           ///< On the line around it, but a word of its own: a button.
    block,         ///< On lines of its own.
    preformatted,  ///< A block whose line ends count.
    row,
    cell,
};

/// `attributes` can hide the element.
Layout layout_of(NodeKind kind, std::string_view tag, std::span<const Attribute> attributes);
Layout layout_of(Node node);

constexpr bool is_heading(std::string_view tag) {
    return tag.size() == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6';
}

constexpr bool is_inline(Layout layout) {
    return layout == Layout::flow || layout == Layout::box;
}

}  // namespace amble::dom
