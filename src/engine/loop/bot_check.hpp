#pragma once

#include <string_view>

#include "engine/net/response_head.hpp"

namespace amble {

/// Whether a response is a challenge that stands in for the page. A vendor's cookie or script on a
/// real page is none, and nor is an article about CAPTCHAs.
bool is_bot_check(const ResponseHead& head, std::string_view content);

}  // namespace amble
