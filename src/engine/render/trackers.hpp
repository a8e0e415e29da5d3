#pragma once

#include <string_view>

#include "formats/url/url.hpp"

// Well-known analytics and advertising. The lists are short on purpose: they hold the services that
// most sites use, and nothing that a page needs for its content.
namespace amble::render {

/// Whether `url` is at a service that counts visits or serves advertisements.
bool is_tracking_service(const Url& url);

/// Whether this is such a service's collection endpoint, hosted on the site's own domain.
bool is_collection_request(std::string_view method, const Url& url);

/// Whether `name` is a global variable that such a service's script defines.
bool is_tracking_global(std::string_view name);

}  // namespace amble::render
