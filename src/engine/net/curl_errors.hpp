#pragma once

#include "engine/net/curl_handles.hpp"
#include "engine/net/http.hpp"

namespace amble {

/// Why `easy` failed to carry `request`, in a user's words. `detail` is libcurl's own message.
FetchError explain_failure(CURLcode result, CURL* easy, std::string_view detail,
                           const HttpRequest& request);

}  // namespace amble
