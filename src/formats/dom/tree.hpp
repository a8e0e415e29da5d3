#pragma once

#include <memory>
#include <memory_resource>
#include <vector>

#include "base/error.hpp"
#include "formats/dom/node.hpp"

struct GumboInternalNode;

namespace amble::dom {

/// What a `Document` owns.
struct Tree {
    std::vector<NodeRecord> records;
    /// The strings and attributes that the records point to.
    std::pmr::monotonic_buffer_resource storage;
};

/// Copies gumbo's tree, so that the source and the parser's far larger arena can be freed.
Result<std::unique_ptr<Tree>> copy_tree(const GumboInternalNode& root);

}  // namespace amble::dom
