#pragma once

#include "formats/dom/text.hpp"

namespace amble::dom {

/// What `filter.ignore` and `filter.only` leave of a page.
Excerpt filtered(const Document& document, const TextFilter& filter);

}  // namespace amble::dom
