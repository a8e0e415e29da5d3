#pragma once

#include <string_view>
#include <vector>

#include "formats/document/limits.hpp"

namespace amble::document {

/// Collects a document's blocks from nested paragraphs and tables. A paragraph inside another, such
/// as a footnote, follows it. All that a cell holds, tables too, becomes one line of that cell.
/// Methods throw `Unreadable` past the limits.
class BlockWriter {
public:
    /// The most columns that one cell can span or be repeated over.
    static constexpr int widest_cell = 64;

    void open_paragraph();
    /// Of the innermost open paragraph.
    void set_role(Block::Role role, int level);
    /// Does nothing outside a paragraph.
    void write(std::string_view text);
    void close_paragraph();

    void open_table();
    void open_row();
    void open_cell();
    /// Says that the open cell covers this many columns, the later ones being empty.
    void span_cell(int columns);
    /// Says that the open cell stands for this many alike.
    void repeat_cell(int times);
    void close_cell();
    void close_row();
    void close_table();

    std::vector<Block> finish() &&;

private:
    bool in_outer_row() const { return tables_ == 1 && row_; }
    std::size_t add_block(Block block);
    void drop_if_blank(std::size_t index);
    void append(std::string& to, std::string_view text);

    std::vector<Block> blocks_;
    /// Indexes of `blocks_`. Paragraphs in a table are only counted.
    std::vector<std::size_t> open_;
    std::size_t paragraphs_in_table_ = 0;
    std::size_t tables_ = 0;
    std::optional<std::size_t> row_;
    int rows_ = 0;
    std::string cell_;
    int span_ = 1;
    int repeats_ = 1;
    Bytes written_;
};

}  // namespace amble::document
