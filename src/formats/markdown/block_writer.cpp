#include "formats/markdown/block_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/markdown/escape.hpp"

namespace amble::markdown {
namespace {

void append_row(std::string& out, const Row& row, std::size_t least_cells) {
    out += '|';
    for (std::size_t i = 0; i < std::max(row.size(), least_cells); ++i) {
        out += ' ';
        const std::string_view cell = i < row.size() ? std::string_view(row[i]) : "";
        // A "|" that starts a line has its backslash already.
        for (const char c : cell.substr(cell.starts_with("\\|") ? 1 : 0)) {
            out.append(c == '|' ? 1 : 0, '\\').push_back(c);
        }
        out += " |";
    }
}

}  // namespace

void BlockWriter::paragraph(std::string_view text) {
    write_block(text);
}

void BlockWriter::heading(int level, std::string text) {
    if (text.empty()) {
        return;
    }
    // In a heading, "7." cannot start a list, and so needs no backslash.
    const std::size_t number = text.find_first_not_of("0123456789");
    if (number != std::string::npos && text.compare(number, 2, "\\.") == 0) {
        text.erase(number, 1);
    }
    // Number signs at the end would be read as part of the heading's markup.
    const std::size_t last = text.find_last_not_of('#');
    if (text.ends_with('#') && last != std::string::npos && text[last] == ' ') {
        text.insert(last + 1, "\\");
    }
    write_block(std::string(static_cast<std::size_t>(std::clamp(level, 1, 6)), '#') + ' ' + text);
}

void BlockWriter::code(std::string_view code, std::string_view language) {
    if (!code.empty()) {
        const std::string fence = fence_for(code, 3);
        write_block(fmt::format("{0}{1}\n{2}\n{0}", fence, language, code));
    }
}

void BlockWriter::table(Row header, const std::vector<Row>& rows) {
    // Short rows are filled up, unless a few very long ones would make that dear.
    constexpr std::size_t widest_filled = 30;
    std::size_t width = header.size();
    bool has_text = std::ranges::any_of(header, [](const auto& cell) { return !cell.empty(); });
    for (const Row& row : rows) {
        width = std::max(width, row.size());
        has_text =
            has_text || std::ranges::any_of(row, [](const auto& cell) { return !cell.empty(); });
    }
    if (!has_text) {
        return;
    }
    header.resize(width);
    std::string lines;
    append_row(lines, header, width);
    append_row(lines += '\n', Row(width, "---"), width);
    for (const Row& row : rows) {
        append_row(lines += '\n', row, width <= widest_filled ? width : 1);
    }
    write_block(lines);
    is_after_item_start_ = false;
}

bool BlockWriter::open(Container container) {
    constexpr std::size_t deepest = 24;
    if (open_.size() >= deepest) {
        return false;
    }
    open_.push_back(std::move(container));
    return true;
}

bool BlockWriter::open_quote() {
    return open({.kind = Container::Kind::quote, .indentation = "> "});
}

bool BlockWriter::open_list(std::optional<std::size_t> first_number) {
    const std::string_view signs = first_number ? ".)" : "-*";
    return open({.kind = Container::Kind::list,
                 .number = first_number,
                 .sign = signs[last_sign_ == signs[0] ? 1 : 0]});
}

bool BlockWriter::open_item() {
    return !open_.empty() && open_.back().kind == Container::Kind::list &&
           open({.kind = Container::Kind::item});
}

void BlockWriter::close() {
    if (const Container& closed = open_.back(); closed.blocks > 0) {
        last_sign_ = closed.kind == Container::Kind::list ? closed.sign : '\0';
    }
    open_.pop_back();
}

/// Whether the next block starts an item that needs no empty line before it.
bool BlockWriter::follows_closely() const {
    const auto fresh = std::ranges::find(open_, 0U, &Container::blocks);
    if (!is_after_item_start_ || fresh == open_.end() || fresh == open_.begin()) {
        return false;
    }
    // Only a list that starts at 1 may interrupt a paragraph.
    return fresh->kind == Container::Kind::item ||
           (fresh->kind == Container::Kind::list && (fresh - 1)->kind == Container::Kind::item &&
            fresh->number.value_or(1) == 1 && fresh + 1 != open_.end() &&
            (fresh + 1)->kind == Container::Kind::item);
}

/// Writes what parts a block from the one before, and the start of its first line.
void BlockWriter::start_block() {
    if (std::exchange(has_rule_, false)) {
        out_ += "\n\n---";
    }
    if (!out_.empty() && !follows_closely()) {
        std::string blank;
        for (const Container& container : open_) {
            blank += container.blocks > 0 ? container.indentation : "";
        }
        out_.append("\n").append(blank, 0, blank.find_last_not_of(' ') + 1);
    }
    out_ += out_.empty() ? "" : "\n";
    is_after_item_start_ = false;
    for (std::size_t i = 0; i < open_.size(); ++i) {
        Container& container = open_[i];
        if (container.blocks++ > 0 || container.kind != Container::Kind::item) {
            out_ += container.indentation;
            continue;
        }
        Container& list = open_[i - 1];
        const std::string number = list.number ? std::to_string((*list.number)++) : "";
        out_.append(number).append({list.sign, ' '});
        container.indentation.assign(number.size() + 2, ' ');
        is_after_item_start_ = true;
    }
    last_sign_ = 0;
}

void BlockWriter::write_block(std::string_view lines) {
    if (lines.empty()) {
        return;
    }
    start_block();
    out_ += take_line(lines);
    std::string indentation;
    for (const Container& container : open_) {
        indentation += container.indentation;
    }
    while (!lines.empty()) {
        const std::string_view line = take_line(lines);
        const std::size_t kept =
            line.empty() ? indentation.find_last_not_of(' ') + 1 : indentation.size();
        out_.append("\n").append(indentation, 0, kept).append(line);
    }
}

}  // namespace amble::markdown
