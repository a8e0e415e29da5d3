#include "formats/dom/line_writer.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/dom/characters.hpp"

namespace amble::dom {
namespace {

/// How much of the start of `text` is ASCII words with single spaces between them.
std::size_t plain_length(std::string_view text) {
    std::size_t at = 0;
    while (at < text.size() &&
           (is_ascii_graphic(text[at]) || (at > 0 && text[at] == ' ' && at + 1 < text.size() &&
                                           is_ascii_graphic(text[at + 1])))) {
        ++at;
    }
    return at;
}

}  // namespace

void LineWriter::open(Layout layout) {
    if (layout == Layout::line_break && open_preformatted_ > 0) {
        write_blank('\n');
    } else if (layout == Layout::cell) {
        open_cell();
    } else {
        mark_edge(layout);
    }
    if (layout == Layout::preformatted) {
        ++open_preformatted_;
    }
}

void LineWriter::close(Layout layout) {
    if (layout == Layout::row) {
        close_row();
    } else if (layout == Layout::preformatted && --open_preformatted_ == 0) {
        preformatted_has_text_ = false;
        line_ends_ = 0;
    }
    if (layout != Layout::line_break) {
        mark_edge(layout);
    }
}

void LineWriter::mark_edge(Layout layout) {
    if (layout == Layout::row) {
        end_line();
    } else if (layout == Layout::box || layout == Layout::cell) {
        space();
    } else if (layout != Layout::flow && layout != Layout::none) {
        indentation_.clear();
        gap_ = tabs_ > 0 ? gap_ : Gap::line;
    }
}

void LineWriter::open_cell() {
    if (std::exchange(row_has_cell_, true)) {
        ++tabs_;
        gap_ = row_has_text_ ? Gap::none : Gap::line;
    }
}

void LineWriter::close_row() {
    if (row_has_text_) {
        text_.append(tabs_, '\t');
    }
}

void LineWriter::space() {
    gap_ = std::max(gap_, Gap::space);
}

void LineWriter::end_line() {
    gap_ = Gap::line;
    row_has_cell_ = false;
    row_has_text_ = false;
    tabs_ = 0;
}

void LineWriter::write(std::string_view text) {
    while (!text.empty()) {
        if (is_space(text.front())) {
            write_blank(static_cast<char32_t>(text.front()));
            text.remove_prefix(1);
        } else if (const std::size_t plain = plain_length(text); plain > 0) {
            write_visible(text.substr(0, plain));
            text.remove_prefix(plain);
        } else {
            const std::string_view before = text;
            if (const char32_t c = take_code_point(text); is_blank(c)) {
                write_blank(c);
            } else if (!leaves_no_mark(c)) {
                write_visible(c == replacement_character
                                  ? "\ufffd"
                                  : before.substr(0, before.size() - text.size()));
            }
        }
    }
}

void LineWriter::write_blank(char32_t blank) {
    if (open_preformatted_ == 0) {
        space();
    } else if (blank == '\n') {
        line_ends_ += preformatted_has_text_ ? 1 : 0;
        indentation_.clear();
    } else {
        indentation_ += blank == '\t' ? '\t' : ' ';
    }
}

void LineWriter::write_visible(std::string_view characters) {
    if (!text_.empty()) {
        if (gap_ == Gap::line || line_ends_ > 0) {
            text_.append(std::max<std::size_t>(line_ends_, 1), '\n');
        } else if (gap_ == Gap::space && tabs_ == 0 && indentation_.empty()) {
            text_ += ' ';
        }
    }
    if (tabs_ > 0 || !indentation_.empty()) {
        text_.append(std::exchange(tabs_, 0), '\t').append(indentation_);
        indentation_.clear();
    }
    text_ += characters;
    gap_ = Gap::none;
    line_ends_ = 0;
    preformatted_has_text_ = open_preformatted_ > 0;
    row_has_text_ = true;
}

}  // namespace amble::dom
