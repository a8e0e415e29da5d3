#pragma once

#include <string>
#include <string_view>

namespace amble {

/// The scheme that `reference` starts with, in lower case. Empty if it is relative.
std::string scheme_of(std::string_view reference);

}  // namespace amble
