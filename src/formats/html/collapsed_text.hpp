#pragma once

#include <string>
#include <string_view>

#include "formats/html/entities.hpp"

namespace amble::html {

/// `bytes` as valid UTF-8, cut to at most `most` bytes at a character's edge.
std::string valid_prefix(std::string_view bytes, std::size_t most);

/// Gathers pieces of a page's text into one short line. It is made to be used again and again.
class CollapsedText {
public:
    explicit CollapsedText(std::size_t most) : most_(most), buffer_(most + spare, '\0') {}

    /// `source` is as the page has it, not yet decoded.
    void append(std::string_view source, TextKind kind);
    /// Parts the words on either side.
    void append_space() { append(" ", TextKind::raw); }

    bool empty() const { return size_ == 0; }
    bool full() const { return size_ == buffer_.size(); }

    /// Valid UTF-8 of at most `most` bytes, trimmed, and with each run of white space as one space.
    /// Leaves this object empty.
    std::string take();

private:
    /// Room to finish the character that crosses the limit.
    static constexpr std::size_t spare = 4;

    /// Returns the kinds of byte that it met.
    unsigned copy_collapsed(std::string_view text);

    std::size_t most_;
    std::string buffer_;
    std::size_t size_ = 0;
    bool is_ascii_ = true;
};

}  // namespace amble::html
