#pragma once

#include <array>
#include <cstdint>

#include "formats/html/scan.hpp"
#include "formats/html/tag.hpp"

namespace amble::html {

/// The start tags at which skipping must stop. It goes by the two bytes after a "<", so it stops at
/// a few more: at `strong` for the sake of `style`.
class TagFilter {
public:
    /// Stops at no start tag.
    TagFilter();
    static TagFilter every_start_tag();

    void add(Tag tag);

    bool stops_at(char first, char second) const {
        return ((seconds_[static_cast<unsigned char>(first)] >> (second & 31)) & 1) != 0;
    }

private:
    /// For each first byte, a bit for each value of the second's low five bits.
    std::array<std::uint32_t, 256> seconds_{};
};

/// Passes over text, end tags and unwanted start tags, a block at a time. The tokenizer must be in
/// the data state at `from`, and so it is at the place returned.
std::size_t skip_plain_markup(Window& window, std::size_t from, const TagFilter& filter);

}  // namespace amble::html
