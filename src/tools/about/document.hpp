#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// A short text that can be given as Markdown, HTML or plain text.
namespace amble::about {

/// A sentence or a few.
class Prose {
public:
    enum class Style { plain, code, link };

    struct Span {
        Style style;
        std::string text;
    };

    Prose() = default;
    /// In `pattern`, backticks mark code and angle brackets a web or mail address. Each {} takes
    /// the next value, which stays text whatever it holds.
    Prose(const char* pattern, std::initializer_list<std::string_view> values = {});

    /// Adds a sentence.
    Prose& operator+=(const Prose& next);
    const std::vector<Span>& spans() const { return spans_; }

private:
    std::vector<Span> spans_;
};

using Points = std::vector<Prose>;

class Document {
public:
    explicit Document(std::string title = {}) : title_(std::move(title)) {}

    void heading(std::string_view text);
    void paragraph(Prose prose) { blocks_.push_back({Kind::paragraph, {std::move(prose)}}); }
    void list(Points points) { blocks_.push_back({Kind::list, std::move(points)}); }
    /// Lines that are kept as they are.
    void verbatim(std::string lines) { blocks_.push_back({Kind::verbatim, {}, std::move(lines)}); }

    std::string to_markdown() const;
    /// One file that needs no other.
    std::string to_html() const;
    /// Wrapped for mail, and without the title.
    std::string to_text() const;

private:
    enum class Kind { heading, paragraph, list, verbatim };

    struct Block {
        Kind kind;
        Points parts;
        std::string lines;
    };

    std::string title_;
    std::vector<Block> blocks_;
};

}  // namespace amble::about
