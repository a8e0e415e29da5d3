#pragma once

#include <string>

#include "jobs/audit/checks/reading/outline.hpp"

namespace amble::audit {

/// What a page says apart from its template. It may have no prose at all, as an index has none.
std::string main_text_of(const Outline& outline);

}  // namespace amble::audit
