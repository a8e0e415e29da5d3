#pragma once

#include <string_view>

#include "formats/dom/article/survey.hpp"

namespace amble::dom::article {

/// The heading that names the page: the one most like its `title`, or else its first `h1` outside
/// the template. Null if there is none.
Node find_headline(const Excerpt& page, const Survey& survey, std::string_view title);

}  // namespace amble::dom::article
