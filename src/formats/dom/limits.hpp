#pragma once

#include <cstddef>

#include "base/bytes.hpp"

namespace amble::dom {

/// A page past one of these two gets no tree. Attributes count as nodes.
constexpr Bytes largest_document = mebibytes(64);
constexpr std::size_t most_nodes = 3'000'000;

/// As in Chromium, deeper elements become siblings. Their text is kept, in its order.
constexpr std::size_t deepest_nesting = 512;
/// An element's further attributes are ignored.
constexpr std::size_t most_attributes = 1000;
/// How many unclosed formatting elements, such as `b` and `font`, are reopened in the next block.
constexpr std::size_t most_reopened = 64;

/// Reopening and untangling formatting elements is the only work that the HTML Standard lets grow
/// faster than the page. It stops once it has copied this much, and this many times the page's
/// size.
constexpr Bytes repair_allowance = mebibytes(4);
constexpr std::size_t repair_factor = 4;

}  // namespace amble::dom
