#pragma once

#include <string>

#include "formats/url/url.hpp"

namespace amble::audit {

/// What a URL such as "/news?page=2" or "/news/page/2/" says of its page.
struct PlaceInSeries {
    /// The URL without the number and without a final slash, the same for all of a series.
    std::string series;
    bool is_numbered = false;
    bool is_later = false;
};

PlaceInSeries place_in_series(const Url& url);

}  // namespace amble::audit
