#pragma once

#include <atomic>
#include <string_view>

#include "base/error.hpp"

// What the commands that run a server have in common.
namespace amble::cli {

Result<int> parse_port(std::string_view text);

void wait_for_interrupt(const std::atomic<bool>& interrupt);

}  // namespace amble::cli
