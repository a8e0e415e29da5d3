#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace amble::dom {

/// A short, fixed list of names.
class WordSet {
public:
    /// `words` is a literal, with spaces between them.
    explicit WordSet(std::string_view words) : words_(split(words, " ")) {}

    bool has(std::string_view word) const {
        return std::ranges::find(words_, word) != words_.end();
    }
    /// Whether any of them occurs anywhere in `text`.
    bool occurs_in(std::string_view text) const {
        return std::ranges::any_of(words_,
                                   [&](std::string_view word) { return text.contains(word); });
    }

private:
    std::vector<std::string_view> words_;
};

}  // namespace amble::dom
