#include <algorithm>
#include <span>

#include "formats/markdown/block_writer.hpp"
#include "formats/markdown/inline_writer.hpp"
#include "formats/markdown/markdown.hpp"

namespace amble::markdown {
namespace {

using Block = document::Block;
using Blocks = std::span<const Block>;

std::string as_line(std::string_view text) {
    InlineWriter words;
    words.write(text);
    return words.take();
}

Row cells_of(std::string_view text) {
    Row row;
    for (std::size_t tab = text.find('\t'); tab != std::string_view::npos; tab = text.find('\t')) {
        row.push_back(as_line(text.substr(0, tab)));
        text.remove_prefix(tab + 1);
    }
    row.push_back(as_line(text));
    return row;
}

/// Each of these two takes what it writes off the front of `blocks`.
void write_table(BlockWriter& writer, Blocks& blocks) {
    Row header = cells_of(blocks.front().text);
    std::vector<Row> rows;
    for (blocks = blocks.subspan(1);
         !blocks.empty() && blocks.front().role == Block::Role::table_row &&
         blocks.front().level > 1;
         blocks = blocks.subspan(1)) {
        rows.push_back(cells_of(blocks.front().text));
    }
    writer.table(std::move(header), rows);
}

void write_list(BlockWriter& writer, Blocks& blocks) {
    constexpr int deepest = 10;
    // A list and an item are open for each level.
    int open = 0;
    const auto close_down_to = [&](int count) {
        for (; open > count; --open) {
            writer.close();
        }
    };
    for (; !blocks.empty() && blocks.front().role == Block::Role::list_item;
         blocks = blocks.subspan(1)) {
        const int level = std::clamp(blocks.front().level, 1, std::min(deepest, (open / 2) + 1));
        close_down_to((2 * level) - 1);
        if (open % 2 == 0) {
            open += writer.open_list(std::nullopt) ? 1 : 0;
        }
        open += writer.open_item() ? 1 : 0;
        writer.paragraph(as_line(blocks.front().text));
    }
    close_down_to(0);
}

}  // namespace

std::string from_document(const document::Contents& contents) {
    BlockWriter writer;
    if (contents.blocks.empty()) {
        writer.code(contents.text, "");
    }
    for (Blocks blocks = contents.blocks; !blocks.empty();) {
        const Block& block = blocks.front();
        if (block.role == Block::Role::table_row) {
            write_table(writer, blocks);
        } else if (block.role == Block::Role::list_item) {
            write_list(writer, blocks);
        } else {
            if (block.role == Block::Role::heading) {
                writer.heading(block.level, as_line(block.text));
            } else {
                writer.paragraph(as_line(block.text));
            }
            blocks = blocks.subspan(1);
        }
    }
    return std::move(writer).finish();
}

}  // namespace amble::markdown
