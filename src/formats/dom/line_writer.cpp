#include "formats/dom/line_writer.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::dom {
namespace {

/// Unicode's White_Space.
bool is_blank(char32_t c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || c == 0x85 || c == 0xa0 || c == 0x1680 ||
           (c >= 0x2000 && c <= 0x200a) || c == 0x2028 || c == 0x2029 || c == 0x202f ||
           c == 0x205f || c == 0x3000;
}

/// Controls, and hints on where a line may break. The joiners stay: they change how text reads.
bool leaves_no_mark(char32_t c) {
    return c < ' ' || (c >= 0x7f && c <= 0x9f) || c == 0xad || c == 0x200b || c == 0x2060 ||
           c == 0xfeff;
}

bool is_ascii_graphic(char c) {
    return c > ' ' && c < 0x7f;
}

}  // namespace

void LineWriter::open(Layout layout) {
    mark_edge(layout);
    if (layout == Layout::preformatted) {
        ++open_preformatted_;
    } else if (layout == Layout::cell && row_has_text_) {
        gap_ = Gap::space;
        at_start_of_later_cell_ = true;
    }
}

void LineWriter::close(Layout layout) {
    mark_edge(layout);
    if (layout == Layout::preformatted) {
        --open_preformatted_;
    }
}

void LineWriter::mark_edge(Layout layout) {
    if (layout == Layout::row) {
        end_line();
    } else if (layout == Layout::box || layout == Layout::cell) {
        space();
    } else if ((layout == Layout::block || layout == Layout::preformatted) &&
               !at_start_of_later_cell_) {
        gap_ = Gap::line;
    }
}

void LineWriter::space() {
    gap_ = std::max(gap_, Gap::space);
}

void LineWriter::end_line() {
    gap_ = Gap::line;
    row_has_text_ = false;
    at_start_of_later_cell_ = false;
}

void LineWriter::write(std::string_view text) {
    while (!text.empty()) {
        const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_ascii_graphic));
        if (!word.empty()) {
            write_visible(word);
            text.remove_prefix(word.size());
            continue;
        }
        const char32_t c = take_code_point(text);
        if (c == '\n' && open_preformatted_ > 0) {
            mark_edge(Layout::block);
        } else if (is_blank(c)) {
            space();
        } else if (!leaves_no_mark(c)) {
            std::string character;
            append_utf8(character, c);
            write_visible(character);
        }
    }
}

void LineWriter::write_visible(std::string_view characters) {
    if (gap_ != Gap::none && !text_.empty()) {
        text_ += gap_ == Gap::line ? '\n' : ' ';
    }
    text_ += characters;
    gap_ = Gap::none;
    row_has_text_ = true;
    at_start_of_later_cell_ = false;
}

}  // namespace amble::dom
