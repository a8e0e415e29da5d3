#pragma once

#include <vector>

#include "formats/dom/excerpt.hpp"

namespace amble::dom {

/// The rows that `excerpt` has of `table`, without those of tables inside it.
std::vector<Node> rows_of(const Excerpt& excerpt, Node table);

/// Whether `table` is a grid of values, as opposed to a way to lay the page out. Asking about all
/// the tables of a page takes linear time.
bool is_data_table(const Excerpt& excerpt, Node table);

}  // namespace amble::dom
