#pragma once

#include <string_view>

namespace amble {

/// Such as "0.2.0".
std::string_view version();

}  // namespace amble
