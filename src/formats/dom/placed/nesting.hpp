#pragma once

#include <span>
#include <vector>

#include "formats/dom/placed/placed_lines.hpp"

namespace amble::dom {

/// Says of each line which heading, card, list and table it is in. `starts` has the node with which
/// each line starts, or null.
void nest_lines(Node root, std::span<const Node> starts, std::vector<PlacedLine>& lines);

}  // namespace amble::dom
