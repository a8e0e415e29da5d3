#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/markup/prose.hpp"

// A short text that can be given as Markdown, HTML or plain text.
namespace amble::about {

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
