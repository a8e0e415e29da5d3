#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "formats/dom/layout.hpp"

namespace amble::dom {

/// Turns elements and text into lines. No line is empty, or has a space at either end or two
/// together, and the last has no line end.
class LineWriter {
public:
    void open(Layout layout);
    void close(Layout layout);
    void write(std::string_view text);
    /// Ends the word.
    void space();
    /// Ends the line, even between two cells.
    void end_line();

    std::string finish() && { return std::move(text_); }

private:
    enum class Gap { none, space, line };

    void mark_edge(Layout layout);
    void write_visible(std::string_view characters);

    std::string text_;
    /// What goes before the next visible character.
    Gap gap_ = Gap::none;
    std::size_t open_preformatted_ = 0;
    bool row_has_text_ = false;
    /// Blocks at the edges of a cell do not break its row: `<td><p>a</p><td><p>b</p>` is one line.
    bool at_start_of_later_cell_ = false;
};

}  // namespace amble::dom
