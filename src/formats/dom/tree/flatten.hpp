#pragma once

#include <vector>

#include "formats/dom/tree/arena.hpp"
#include "formats/dom/tree/linked_tree.hpp"

namespace amble::dom::tree {

/// Lays a finished tree out in document order, with the contents of templates after it. It joins
/// neighbouring text, and applies `deepest_nesting`.
std::vector<NodeRecord> flatten(const LinkedTree& nodes, Arena& arena);

}  // namespace amble::dom::tree
