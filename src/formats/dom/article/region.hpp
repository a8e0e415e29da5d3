#pragma once

#include <vector>

#include "formats/dom/article/survey.hpp"

namespace amble::dom::article {

/// Where a page's content lies.
struct Region {
    /// The element in which the prose is densest.
    Node core;
    /// The core, the headline and whatever else belongs with them. Template may remain inside.
    std::vector<Node> parts;
    /// Null if there is none near the core.
    Node headline;
    /// A contract's date lines, which stay although they look like an article's byline.
    std::vector<Node> dates{};
    /// The page is a list of links or teasers, which are then its content.
    bool is_index = false;
};

/// Whether it is a link to another page with a picture or a few lines about that page.
bool is_teaser(const Facts& facts);
/// Whether its tag or its name says that it is no part of the content.
bool is_template(const Facts& facts);

/// `survey` has at least one element.
Region find_region(const Survey& survey, Node headline);

}  // namespace amble::dom::article
