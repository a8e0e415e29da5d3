#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "formats/url/url.hpp"

namespace amble::html {

/// What the style sheet at `url` loads by `url()`, `image-set()` and `@import`, in order. Each
/// spelling is listed once. A byte order mark or `@charset` is obeyed, and UTF-8 assumed otherwise.
std::vector<Url> read_stylesheet(std::string_view css, const Url& url);

/// Takes a reference that is decoded but not yet resolved.
using ReferenceSink = std::function<void(std::string_view)>;

/// What `find` finds in the file at `url`, resolved. Each spelling is listed once.
std::vector<Url> resolve_references(const Url& url,
                                    const std::function<void(const ReferenceSink&)>& find);

/// The references of `read_stylesheet` in UTF-8 `css`, which may also be the value of a `style`
/// attribute.
void find_css_references(std::string_view css, const ReferenceSink& sink);

/// Whether `reference` names something to fetch: not nothing, a part of its own document, or data.
bool names_a_resource(std::string_view reference);

}  // namespace amble::html
