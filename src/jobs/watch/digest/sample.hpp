#pragma once

#include <vector>

#include "jobs/watch/digest/outline.hpp"

namespace amble {

/// Up to `most` places in `outline.entries`, in the order for showing. If not all fit, the shared
/// edits and the kinds take turns, so that a flood of one sort hides no other.
std::vector<std::size_t> fair_sample(const Outline& outline, std::size_t most);

}  // namespace amble
