#pragma once

#include <atomic>
#include <optional>

#include "engine/settings/config.hpp"

// What the commands that run a server have in common.
namespace amble::cli {

/// Nothing if `option` was not given.
std::optional<int> port_given(const Values& values, const Option& option);

void wait_for_interrupt(const std::atomic<bool>& interrupt);

}  // namespace amble::cli
