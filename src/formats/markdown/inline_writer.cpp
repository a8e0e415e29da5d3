#include "formats/markdown/inline_writer.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <utility>

#include "base/utf8.hpp"
#include "formats/dom/characters.hpp"
#include "formats/markdown/escape.hpp"

namespace amble::markdown {
namespace {

/// An image is this character in the paragraph's text, so that every span has some. No other
/// control character gets there.
constexpr std::string_view image_stand_in = "\x01";

/// CommonMark decides by the characters on either side whether a delimiter counts.
enum class Side { boundary, letter, uncertain };

Side side_of(char32_t c) {
    const auto code = static_cast<UChar32>(c);
    if (u_isalnum(code) != 0) {
        return Side::letter;
    }
    // GitHub looks past a tilde. Its versions differ on whether other symbols are punctuation.
    const bool is_ascii_boundary = c < 0x7f && c != '~';
    return is_ascii_boundary || u_ispunct(code) != 0 ? Side::boundary : Side::uncertain;
}

Side side_after(std::string_view text, std::size_t at) {
    text.remove_prefix(at);
    return text.empty() ? Side::boundary : side_of(take_code_point(text));
}

Side side_before(std::string_view text, std::size_t at) {
    if (at == 0) {
        return Side::boundary;
    }
    while (is_utf8_continuation(text[--at])) {
    }
    return side_after(text, at);
}

bool is_delimited(Style style) {
    return style == Style::strong || style == Style::emphasis || style == Style::strikethrough;
}

void append_code(std::string& out, std::string_view code) {
    const std::string fence = fence_for(code, 1);
    const std::string_view padding = code.starts_with('`') || code.ends_with('`') ? " " : "";
    out.append(fence).append(padding).append(code).append(padding).append(fence);
}

}  // namespace

void InlineWriter::write(std::string_view text) {
    while (!text.empty()) {
        const std::string_view word(text.begin(),
                                    std::ranges::find_if_not(text, dom::is_ascii_graphic));
        if (!word.empty()) {
            start_visible();
            text_ += word;
            text.remove_prefix(word.size());
        } else if (const char32_t c = take_code_point(text); dom::is_blank(c)) {
            space();
        } else if (!dom::leaves_no_mark(c)) {
            start_visible();
            append_utf8(text_, c);
        }
    }
}

void InlineWriter::space() {
    gap_ = std::max(gap_, Gap::space);
}

void InlineWriter::separate() {
    if (!text_.empty() && !text_.ends_with(',') && !text_.ends_with('.')) {
        gap_ = Gap::none;
        write(", ");
    }
}

void InlineWriter::break_line() {
    gap_ = std::max(gap_, is_open(Style::code) ? Gap::space : Gap::line);
}

void InlineWriter::image(std::string_view address, std::string_view description) {
    InlineWriter words;
    words.write(description);
    std::string markup = "![";
    // With a space before and after it, the description neither starts a line nor ends the text.
    const std::string padded = " " + words.text_ + " ";
    append_escaped(markup, padded, 1, padded.size() - 1);
    append_destination(markup.append("]("), address);
    if (open(Style::image, markup + ")")) {
        start_visible();
        text_ += image_stand_in;
        close();
    }
}

bool InlineWriter::is_open(Style style) const {
    return std::ranges::count(open_, style, &OpenStyle::style) > 0;
}

bool InlineWriter::open(Style style, std::string address) {
    if (is_open(style) || is_open(Style::code)) {
        return false;
    }
    open_.push_back({.style = style, .address = std::move(address)});
    return true;
}

void InlineWriter::close() {
    if (started_ == open_.size()) {
        end_span(open_[--started_]);
    }
    open_.pop_back();
}

void InlineWriter::start_visible() {
    if (gap_ != Gap::none && !text_.empty()) {
        text_ += gap_ == Gap::line ? '\n' : ' ';
    }
    gap_ = Gap::none;
    for (; started_ < open_.size(); ++started_) {
        start_span(open_[started_]);
    }
}

void InlineWriter::start_span(OpenStyle& open) {
    if (open.is_spent) {
        return;
    }
    // `<b>a</b><b>b</b>` is one span: delimiters back to back would read as others.
    if (!marks_.empty() && marks_.back().at == text_.size() && open.address.empty() &&
        spans_[marks_.back().span].style == open.style) {
        open.span = marks_.back().span;
        marks_.pop_back();
        return;
    }
    open.span = spans_.size();
    spans_.push_back({.style = open.style, .address = open.address, .opening = marks_.size()});
    marks_.push_back({text_.size(), open.span});
}

void InlineWriter::end_span(const OpenStyle& open) {
    if (!open.is_spent) {
        spans_[open.span].closing = marks_.size();
        marks_.push_back({text_.size(), open.span});
    }
}

/// Whether a bracket or a backtick stands at the same place as `mark`, on one side of it.
bool InlineWriter::has_hard_mark(std::size_t mark, bool looks_back) const {
    const std::size_t step = looks_back ? std::string::npos : 1;
    for (std::size_t i = mark + step; i < marks_.size() && marks_[i].at == marks_[mark].at;
         i += step) {
        if (const Style style = spans_[marks_[i].span].style; !is_delimited(style)) {
            return true;
        }
    }
    return false;
}

/// A delimiter needs a space or punctuation outside it, or else a letter inside it. The second is
/// not enough for "_", which is what `is_strict` asks about.
bool InlineWriter::can_delimit(const Span& span, bool is_strict) const {
    const auto fits = [&](std::size_t mark, bool opens) {
        const std::size_t at = marks_[mark].at;
        const Side outside = opens ? side_before(text_, at) : side_after(text_, at);
        const Side inside = opens ? side_after(text_, at) : side_before(text_, at);
        if (outside == Side::boundary || has_hard_mark(mark, opens)) {
            return true;
        }
        const std::size_t inner = opens ? mark + 1 : mark - 1;
        return !is_strict && inside == Side::letter && marks_[inner].at != at;
    };
    return fits(span.opening, true) && fits(span.closing, false);
}

/// Whether "*" here could be taken for part of a "**".
bool InlineWriter::touches_strong(const Span& span) const {
    std::size_t first = span.opening;
    std::size_t last = span.closing;
    while (first > 0 && marks_[first - 1].at == marks_[span.opening].at) {
        --first;
    }
    while (last + 1 < marks_.size() && marks_[last + 1].at == marks_[span.closing].at) {
        ++last;
    }
    for (; first <= last; ++first) {
        if (spans_[marks_[first].span].style == Style::strong) {
            return true;
        }
    }
    return false;
}

void InlineWriter::choose_delimiters() {
    std::size_t strong_until = 0;
    for (Span& span : spans_) {
        if (span.style == Style::strong) {
            strong_until = span.closing;
            span.delimiter = can_delimit(span, false) ? "**" : "";
        } else if (span.style == Style::strikethrough) {
            span.delimiter = can_delimit(span, true) ? "~~" : "";
        } else if (span.style == Style::emphasis) {
            const bool avoids_star = span.opening < strong_until || touches_strong(span);
            if (can_delimit(span, avoids_star)) {
                span.delimiter = avoids_star ? "_" : "*";
            }
        }
    }
}

std::string InlineWriter::render() const {
    // The escaper must know that markup follows even at the very end.
    const std::string text =
        marks_.empty() || marks_.back().at < text_.size() ? text_ : text_ + ' ';
    std::string out;
    std::string code;
    std::size_t written = 0;
    const auto write_up_to = [&](std::size_t end) {
        if (!code.empty()) {
            append_code(out, std::exchange(code, {}));
        }
        append_escaped(out, text, std::exchange(written, end), end);
    };
    for (std::size_t i = 0; i < marks_.size(); ++i) {
        const Span& span = spans_[marks_[i].span];
        if (is_delimited(span.style) && span.delimiter.empty()) {
            continue;
        }
        // Two pieces of code with nothing between them must be written as one.
        if (span.style != Style::code || written < marks_[i].at) {
            write_up_to(marks_[i].at);
        }
        if (span.style == Style::code || span.style == Style::image) {
            const std::size_t end = marks_[++i].at;
            out += span.address;
            code += span.style == Style::code ? text_.substr(written, end - written) : "";
            written = end;
        } else if (span.style != Style::link) {
            out += span.delimiter;
        } else if (i == span.opening) {
            // A "!" before it would make it an image.
            if (out.ends_with('!')) {
                out.insert(out.size() - 1, "\\");
            }
            out += '[';
        } else {
            append_destination(out.append("]("), span.address);
            out += ')';
        }
    }
    write_up_to(text_.size());
    return out;
}

std::string InlineWriter::take() {
    for (; started_ > 0; --started_) {
        OpenStyle& open = open_[started_ - 1];
        end_span(open);
        // A card's link is still needed for the headline after its picture.
        open.is_spent =
            open.is_spent || (open.style == Style::link &&
                              (text_ != image_stand_in || std::exchange(open.has_picture, true)));
    }
    choose_delimiters();
    std::string out = render();
    text_.clear();
    spans_.clear();
    marks_.clear();
    gap_ = Gap::none;
    return out;
}

}  // namespace amble::markdown
