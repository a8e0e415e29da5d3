#pragma once

#include <vector>

#include "jobs/watch/digest/outline.hpp"

namespace amble {

/// Up to `most` indices into `outline.entries`, in display order. If not all fit, it picks
/// round-robin from the shared edits and the kinds of change, so that no one kind hides the rest.
std::vector<std::size_t> fair_sample(const Outline& outline, std::size_t most);

}  // namespace amble
