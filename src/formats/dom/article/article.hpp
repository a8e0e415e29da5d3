#pragma once

#include <string_view>

#include "formats/dom/excerpt.hpp"

namespace amble::dom {

/// Narrows a whole page to its article, or if none stands out to its `main` element, if any.
///
/// The method is that of Arc90's and Mozilla's Readability: take out what calls itself furniture,
/// let each paragraph vote for its ancestors, take the winner with the siblings that look like more
/// of it, and clear the clutter out of those. It takes linear time.
Excerpt find_article(const Excerpt& page, std::string_view title);

}  // namespace amble::dom
