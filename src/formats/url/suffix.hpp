#pragma once

#include "formats/url/url.hpp"

namespace amble {

/// Whether the path ends like the name of a file that is no web page, in any case: "/photo.JPG".
bool has_non_page_suffix(const Url& url);

}  // namespace amble
