#include "formats/document/block_writer.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace amble::document {

void BlockWriter::open_paragraph() {
    if (row_) {
        ++paragraphs_in_table_;
        write(" ");
    } else {
        open_.push_back(add_block({}));
    }
}

void BlockWriter::set_role(Block::Role role, int level) {
    if (!row_ && !open_.empty()) {
        blocks_[open_.back()].role = role;
        blocks_[open_.back()].level = level;
    }
}

void BlockWriter::write(std::string_view text) {
    if (paragraphs_in_table_ > 0) {
        append(cell_, text);
    } else if (!row_ && !open_.empty()) {
        append(blocks_[open_.back()].text, text);
    }
}

void BlockWriter::close_paragraph() {
    if (paragraphs_in_table_ > 0) {
        write(" ");
        --paragraphs_in_table_;
    } else if (!open_.empty()) {
        const std::size_t index = open_.back();
        open_.pop_back();
        blocks_[index].text = std::string(trim(blocks_[index].text));
        drop_if_blank(index);
    }
}

void BlockWriter::open_table() {
    if (++tables_ == 1) {
        rows_ = 0;
    }
}

void BlockWriter::open_row() {
    if (tables_ == 1 && !row_) {
        row_ = add_block({.role = Block::Role::table_row});
    }
}

void BlockWriter::open_cell() {
    if (in_outer_row()) {
        span_ = repeats_ = 1;
    }
}

void BlockWriter::span_cell(int columns) {
    span_ = in_outer_row() ? std::max(columns, 1) : span_;
}

void BlockWriter::repeat_cell(int times) {
    repeats_ = in_outer_row() ? std::max(times, 1) : repeats_;
}

void BlockWriter::close_cell() {
    if (!in_outer_row()) {
        return;
    }
    const std::string cell =
        collapse_spaces(std::exchange(cell_, {})).append(static_cast<std::size_t>(span_), '\t');
    for (int i = 0; i < repeats_; ++i) {
        append(blocks_[*row_].text, cell);
    }
}

void BlockWriter::close_row() {
    if (!in_outer_row()) {
        return;
    }
    const std::size_t index = *std::exchange(row_, std::nullopt);
    Block& row = blocks_[index];
    if (!trim(row.text).empty()) {
        row.text.pop_back();
        row.level = ++rows_;
    }
    drop_if_blank(index);
}

void BlockWriter::close_table() {
    --tables_;
}

std::vector<Block> BlockWriter::finish() && {
    std::erase_if(blocks_, [](const Block& block) { return trim(block.text).empty(); });
    return std::move(blocks_);
}

std::size_t BlockWriter::add_block(Block block) {
    if (blocks_.size() == most_blocks) {
        throw too_large("it has more than " + counted(most_blocks, "paragraph"));
    }
    blocks_.push_back(std::move(block));
    return blocks_.size() - 1;
}

/// Only the last block can go at once, since the indexes of the others are in use.
void BlockWriter::drop_if_blank(std::size_t index) {
    if (index + 1 == blocks_.size() && trim(blocks_[index].text).empty()) {
        blocks_.pop_back();
    }
}

void BlockWriter::append(std::string& to, std::string_view text) {
    written_ += size_of(text);
    if (written_ > longest_text) {
        throw too_much_text();
    }
    to += text;
}

}  // namespace amble::document
