#pragma once

#include "formats/dom/article/survey.hpp"

namespace amble::dom::article {

/// Sets each element's `purpose` from its tag, its names and its place. All else is measured.
void read_purposes(Survey& survey);

}  // namespace amble::dom::article
