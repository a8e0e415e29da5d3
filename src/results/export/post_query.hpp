#pragma once

#include <string>
#include <string_view>

namespace amble::replay {

/// The body of a request as a query, by which replay tools tell apart the answers to one URL. It
/// follows Webrecorder's "Request Body Canonicalization". `request` is a whole HTTP request.
std::string query_for_body(std::string_view request);

}  // namespace amble::replay
