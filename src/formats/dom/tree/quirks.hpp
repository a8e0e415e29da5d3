#pragma once

#include "formats/html/token.hpp"

namespace amble::dom::tree {

/// Whether this DOCTYPE puts a page in quirks mode, in which a `table` can stand inside a `p`.
bool sets_quirks_mode(const html::Doctype& doctype);

}  // namespace amble::dom::tree
