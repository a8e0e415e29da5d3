#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace amble::diff {

/// Two equal items, by their places in the old sequence and in the new.
struct Match {
    std::uint32_t before = 0;
    std::uint32_t after = 0;
};

/// The work that one diff may still spend, over all its alignments. It is counted in steps rather
/// than time, so the same texts always give the same diff.
class Effort {
public:
    explicit Effort(Bytes input);

    std::size_t left() const { return left_; }
    void spend(std::size_t steps) { left_ -= steps < left_ ? steps : left_; }

private:
    std::size_t left_;
};

using Items = std::span<const std::string_view>;

/// A common subsequence, in order. It is the longest if `effort` allows. If not, the items that
/// occur once on each side anchor it, or failing that it is halved. What is left when `effort`
/// runs out goes unmatched.
std::vector<Match> align(Items before, Items after, Effort& effort);

}  // namespace amble::diff
