#pragma once

#include <string_view>

#include "formats/html/css.hpp"
#include "formats/html/token_stream.hpp"

namespace amble::html {

/// What a start tag makes a browser load into the page, frames apart, or a lazy-loading script
/// would.
void find_embeds(const Token& token, Namespace space, const ReferenceSink& sink);

/// Whether a `link` element or a Link header with this `rel` and `type` leads to another page.
bool names_a_page(std::string_view relation, std::string_view content_type);

/// The URL of each candidate in a decoded `srcset`. A URL may hold commas.
void find_srcset_references(std::string_view srcset, const ReferenceSink& sink);

}  // namespace amble::html
