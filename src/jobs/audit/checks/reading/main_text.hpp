#pragma once

#include <string>

#include "jobs/audit/checks/reading/outline.hpp"

namespace amble::audit {

/// What a page says apart from its template: the part that it marks as main, or else the article
/// that stands out. A page may have no prose at all, as an index has none.
std::string main_text_of(const Outline& outline);

}  // namespace amble::audit
