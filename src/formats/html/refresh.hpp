#pragma once

#include <optional>
#include <string_view>

namespace amble::html {

/// The reference in the `content` of a meta refresh, or in a Refresh header: the `/new` of
/// `5; url=/new`. Nothing if the value is malformed, or only reloads the page.
std::optional<std::string_view> refresh_target(std::string_view content);

}  // namespace amble::html
