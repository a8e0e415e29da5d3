#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace amble {

/// A text in which very many pieces may be sought, such as a URL by a robots.txt's wildcards.
///
/// It is scanned while that is cheap, and then indexed, after which a search costs about the length
/// of its piece and not that of the text. Searching changes the object, so threads cannot share
/// one.
class Haystack {
public:
    Haystack() = default;
    explicit Haystack(std::string text) : text_(std::move(text)) {}

    std::string_view text() const { return text_; }

    /// Gives what `text().find(piece, from)` gives.
    std::size_t find(std::string_view piece, std::size_t from) const;

private:
    using Places = std::vector<std::uint32_t>;

    void build_index() const;
    std::size_t look_up(std::string_view piece, std::size_t from) const;

    std::string text_;
    mutable std::size_t scanned_ = 0;
    /// Level 0 is the suffix array. Level n is a copy in which each run of 2^n entries is sorted by
    /// position in the text.
    mutable std::vector<Places> levels_;
};

}  // namespace amble
