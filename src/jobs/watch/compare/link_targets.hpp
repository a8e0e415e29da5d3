#pragma once

#include "formats/url/url.hpp"
#include "jobs/watch/compare/page_text.hpp"

namespace amble::watch {

/// Where a link has kept its words and leads elsewhere, adds the target to its line in both texts:
/// "Price list <https://example.com/list-autumn.pdf>". Other links stay out of the text, so that a
/// diff reads as the page does. Tracking parameters and tokens make no new target.
void show_new_targets(PageText& before, PageText& after, const Url& base, const PageFilter& filter);

}  // namespace amble::watch
