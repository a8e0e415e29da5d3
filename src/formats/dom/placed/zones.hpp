#pragma once

#include <vector>

#include "formats/dom/article/survey.hpp"
#include "formats/dom/placed/placed_lines.hpp"

namespace amble::dom {

struct Zone {
    Place place = Place::margin;
    bool is_in_main = false;
    /// The place holds even for text that `find_article` has kept.
    bool is_certain = false;
};

/// By the index of each node of `page`. `find_article` must leave out whatever may be template,
/// since it serves readers. Here a mistake could hide an edit, so the frame is only what is plainly
/// template, and all that is in doubt is margin.
std::vector<Zone> zones_of(const Excerpt& page, const article::Survey& survey,
                           const Excerpt& content);

}  // namespace amble::dom
