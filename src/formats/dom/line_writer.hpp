#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "formats/dom/layout.hpp"

namespace amble::dom {

/// Turns elements and text into lines, of which the last has no line end. White space is collapsed
/// and no line is empty, except in preformatted text. Tabs separate the cells of a row.
class LineWriter {
public:
    void open(Layout layout);
    void close(Layout layout);
    void write(std::string_view text);
    /// Ends the word.
    void space();
    /// Ends the line, even between two cells.
    void end_line();

    /// How many bytes it has written. White space waits for the next visible character.
    std::size_t size() const { return text_.size(); }
    std::string finish() && { return std::move(text_); }

private:
    enum class Gap { none, space, line };

    void mark_edge(Layout layout);
    void open_cell();
    void close_row();
    void write_blank(char32_t blank);
    void write_visible(std::string_view characters);

    std::string text_;
    /// What goes before the next visible character.
    Gap gap_ = Gap::none;

    std::size_t open_preformatted_ = 0;
    bool preformatted_has_text_ = false;
    /// The preformatted white space since the last visible character.
    std::size_t line_ends_ = 0;
    std::string indentation_;

    bool row_has_cell_ = false;
    bool row_has_text_ = false;
    /// One for each cell that has begun since the last visible character. While there are any,
    /// blocks do not break the row: `<td><p>a</p><td><p>b</p>` is one line.
    std::size_t tabs_ = 0;
};

}  // namespace amble::dom
