#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "formats/dom/layout.hpp"

namespace amble::dom {

/// Whether a browser reopens this element after each block until it meets its end tag.
bool is_formatting(std::string_view tag);
/// Whether formatting from outside stops at this element, and end tags inside cannot reach past it.
bool is_scope(std::string_view tag);

/// Follows which elements are open without building a tree, in constant time for each tag. It
/// knows the end tags that HTML lets a page leave out, but does not reopen or move elements.
class OpenElements {
public:
    /// Told of each element that closes, with the layout that it was opened with.
    using OnClose = std::function<void(std::string_view tag, Layout layout)>;

    explicit OpenElements(OnClose on_close) : on_close_(std::move(on_close)) {}

    /// Closes what an HTML start tag closes. Returns false if a browser ignores the tag here.
    bool make_way_for(std::string_view tag);
    /// An element that cannot have contents is closed at once.
    void open(std::string_view tag, Layout layout, bool is_self_closed);
    /// Returns whether the end tag closed anything.
    bool close(std::string_view tag);

    std::size_t depth() const { return depth_; }

private:
    /// A place in the stack, counted from 1; 0 is none.
    using Position = std::size_t;

    struct Entry {
        std::string tag;
        Layout layout = Layout::flow;
        /// False for a formatting element that ended before a block inside it did.
        bool is_open = true;
        Position outer_namesake = 0;
        /// The innermost of each, this element included.
        Position scope = 0;
        Position block = 0;
    };

    Position innermost(std::initializer_list<std::string_view> tags) const;
    Position scope() const { return stack_.empty() ? 0 : stack_.back().scope; }
    Position block() const { return stack_.empty() ? 0 : stack_.back().block; }

    bool make_way_in_table(std::string_view tag);
    bool close_if_inside(Position element, Position boundary);
    void retire(Entry& entry);

    OnClose on_close_;
    std::vector<Entry> stack_;
    StringMap<Position> innermost_;
    std::size_t depth_ = 0;
};

}  // namespace amble::dom
