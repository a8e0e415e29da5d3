#pragma once

#include <string_view>

#include "formats/dom/excerpt.hpp"

namespace amble::dom {

/// Narrows a whole page to its content: the article with its headline, or an index page's links.
/// It is empty only if the page is. It takes linear time.
///
/// 1. survey.hpp measures each element's prose and links, and reads what it says it is for.
/// 2. headline.hpp finds the heading that repeats the `title`.
/// 3. region.hpp finds where the prose is densest, and widens that to the whole text.
/// 4. clutter.hpp takes out the template that stands inside it.
Excerpt find_article(const Excerpt& page, std::string_view title);

}  // namespace amble::dom
