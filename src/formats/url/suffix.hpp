#pragma once

#include "formats/url/url.hpp"

namespace amble {

/// Whether the path has the extension of a file that is not a web page, such as "/photo.JPG".
bool has_non_page_suffix(const Url& url);

}  // namespace amble
