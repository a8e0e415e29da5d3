#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace amble::markdown {

enum class Style : std::uint8_t { strong, emphasis, strikethrough, code, link, image };

/// Gathers the text of a paragraph, heading or cell, with white space collapsed, and writes it as
/// Markdown. Styles that are open when a paragraph is taken go on in the next.
class InlineWriter {
public:
    void write(std::string_view text);
    void space();
    /// Parts two items of a list that must share a line.
    void separate();
    void break_line();
    void image(std::string_view address, std::string_view description);

    /// Returns false, and opens nothing, inside code or inside the same style.
    bool open(Style style, std::string address = {});
    /// Ends the innermost style.
    void close();

    /// The last character written, or a space.
    char last() const { return text_.empty() || gap_ != Gap::none ? ' ' : text_.back(); }
    /// Empty if nothing visible was written.
    std::string take();

private:
    enum class Gap { none, space, line };

    /// A styled part of `text_`.
    struct Span {
        Style style = Style::strong;
        /// A link's address, or all of an image's markup.
        std::string address;
        /// Its two places in `marks_`.
        std::size_t opening = 0;
        std::size_t closing = 0;
        /// Empty for emphasis that Markdown cannot express where it stands.
        std::string_view delimiter;
    };
    /// Where a span starts or ends.
    struct Mark {
        std::size_t at = 0;
        std::size_t span = 0;
    };
    struct OpenStyle {
        Style style = Style::strong;
        std::string address;
        /// Its span in this paragraph, which starts only with the first visible character.
        std::size_t span = 0;
        /// A link round many blocks is written once, so that its address is not repeated.
        bool is_spent = false;
        bool has_picture = false;
    };

    bool is_open(Style style) const;
    void start_visible();
    void start_span(OpenStyle& open);
    void end_span(const OpenStyle& open);
    bool touches_strong(const Span& span) const;
    bool has_hard_mark(std::size_t mark, bool looks_back) const;
    bool can_delimit(const Span& span, bool is_strict) const;
    void choose_delimiters();
    std::string render() const;

    /// Plain, with LF for a line break.
    std::string text_;
    Gap gap_ = Gap::none;
    std::vector<Span> spans_;
    std::vector<Mark> marks_;
    std::vector<OpenStyle> open_;
    /// How many of `open_`, from the outermost, have started their spans.
    std::size_t started_ = 0;
};

}  // namespace amble::markdown
