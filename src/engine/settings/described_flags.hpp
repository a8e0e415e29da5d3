#pragma once

#include <string_view>

#include "engine/settings/config.hpp"

namespace amble {

/// Reads back what `Config::describe` wrote, as far as it sets these options.
Layer described_flags(std::string_view description, const OptionGroups& options);

}  // namespace amble
