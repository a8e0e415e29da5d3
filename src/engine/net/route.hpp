#pragma once

#include "engine/net/ip_address.hpp"

namespace amble {

/// Whether this machine has a way to the address. It asks the kernel, and sends nothing.
bool has_route(const IpAddress& address);

}  // namespace amble
