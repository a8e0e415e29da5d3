#pragma once

#include <string_view>
#include <vector>

#include "formats/url/url.hpp"

namespace amble::html {

/// What a style sheet or a script at `url` loads in its turn. Nothing for any other file. A type
/// that says nothing, such as "text/plain", gives way to the URL's suffix.
std::vector<Url> files_loaded_by(std::string_view content, std::string_view media_type,
                                 const Url& url);

}  // namespace amble::html
