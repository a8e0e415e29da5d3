#pragma once

#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "engine/net/ip_address.hpp"

namespace amble {

/// Keeps a site's links and redirects from steering amble into the user's own network.
struct AddressGuard {
    std::vector<Network> allowed_networks;
    /// The hosts that the user named, which may be anywhere.
    StringSet named_hosts;

    bool permits(std::string_view host, const IpAddress& address) const;
};

}  // namespace amble
