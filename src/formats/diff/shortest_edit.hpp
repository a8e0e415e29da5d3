#pragma once

#include <optional>
#include <span>
#include <vector>

#include "formats/diff/align.hpp"
#include "formats/diff/symbols.hpp"

namespace amble::diff {

/// A longest common subsequence, or nothing if it would exceed `budget` or take too much memory.
std::optional<std::vector<Match>> longest_common(std::span<const Symbol> before,
                                                 std::span<const Symbol> after, StepBudget& budget);

}  // namespace amble::diff
