#pragma once

#include "formats/dom/article/region.hpp"

namespace amble::dom::article {

/// Takes the template out of the region's parts: share bars, forms, lists of other articles,
/// permalink marks, and headings with nothing left under them. `survey` is kept up to date.
void drop_clutter(Excerpt& content, Survey& survey, const Region& region);

}  // namespace amble::dom::article
