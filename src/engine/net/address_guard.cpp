#include "engine/net/address_guard.hpp"

#include <algorithm>

namespace amble {

bool AddressGuard::permits(std::string_view host, const IpAddress& address) const {
    return named_hosts.contains(host) || is_public(address) ||
           std::ranges::any_of(allowed_networks,
                               [&](const Network& net) { return net.contains(address); });
}

}  // namespace amble
