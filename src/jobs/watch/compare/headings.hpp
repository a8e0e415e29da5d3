#pragma once

#include <string>

#include "formats/diff/unified.hpp"
#include "jobs/watch/compare/page_text.hpp"

namespace amble::watch {

/// What a reader needs in order to place the lines: their heading, card and columns, such as
/// "Plans › Pro". Empty for the frame.
std::string heading_of(const PageText& before, const PageText& after,
                       const diff::Replacement& lines);

}  // namespace amble::watch
