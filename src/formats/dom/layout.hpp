#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/hash.hpp"
#include "formats/dom/node.hpp"

// How a browser's own style sheet lays elements out, as far as plain text can show it.
namespace amble::dom {

enum class Layout : std::uint8_t {
    flow,          ///< Part of the line around it, even in mid-word.
    none,          ///< Not shown.
    box,           ///< On the line around it, but a word of its own: a button.
    block,         ///< On lines of its own.
    line_break,    ///< `br`.
    preformatted,  ///< A block whose spaces and line ends count.
    row,
    cell,
};

/// As the page is when it has just loaded: a closed panel is not shown.
Layout layout_of(NodeKind kind, std::string_view tag, std::span<const Attribute> attributes);
Layout layout_of(Node node);

/// Gives layouts as if a reader had opened every accordion and tab, and every streamed chunk had
/// arrived. A panel is often known only by
/// the button before it, so it must be asked about a page's elements in document order.
class Unfolder {
public:
    Layout layout_of(NodeKind kind, std::string_view tag, std::span<const Attribute> attributes);

private:
    void note_toggle(std::span<const Attribute> attributes);
    bool is_panel(std::span<const Attribute> attributes, Layout layout) const;

    /// The ids that toggles name.
    StringSet panel_ids_;
    /// After a toggle that names no id: how many more elements may come before its panel.
    int reach_of_toggle_ = 0;
};

/// The letter in an id that React gives to a part of a streamed page: 'S' in "S:1f" or "app-S:0"
/// for a chunk, and 'B' or 'P' for a placeholder. 0 for any other id.
char streamed_kind(std::string_view id);

constexpr bool is_heading(std::string_view tag) {
    return tag.size() == 2 && tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6';
}

constexpr bool is_inline(Layout layout) {
    return layout == Layout::flow || layout == Layout::box;
}

}  // namespace amble::dom
