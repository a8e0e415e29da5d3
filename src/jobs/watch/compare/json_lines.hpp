#pragma once

#include <optional>
#include <string_view>

#include "jobs/watch/compare/page_text.hpp"

namespace amble::watch {

/// A line for each value, such as `plans[].price: 49`, however the file is laid out. Nothing unless
/// `json` is an object or an array.
std::optional<PageText> text_of_json(std::string_view json);

}  // namespace amble::watch
