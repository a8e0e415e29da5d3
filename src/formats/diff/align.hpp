#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace amble::diff {

/// Two equal items, by their indices in the old and the new sequence.
struct Match {
    std::uint32_t before = 0;
    std::uint32_t after = 0;
};

/// The work that one diff may still do, over all its alignments. It counts steps rather than time,
/// so the same texts always give the same diff.
class StepBudget {
public:
    explicit StepBudget(Bytes input);

    std::size_t left() const { return left_; }
    void spend(std::size_t steps) { left_ -= steps < left_ ? steps : left_; }

private:
    std::size_t left_;
};

using Items = std::span<const std::string_view>;

/// A common subsequence, in order. It is the longest if `budget` allows. Otherwise the input is
/// split at the items that occur once on each side (patience diff), or failing that in half. What
/// remains when `budget` runs out is left unmatched.
std::vector<Match> align(Items before, Items after, StepBudget& budget);

}  // namespace amble::diff
