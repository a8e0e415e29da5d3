#pragma once

#include <cstdint>
#include <string_view>

#include "engine/net/ip_address.hpp"

namespace amble {

/// Where a server of ours listens. Port 0 means any that is free.
struct ListenAddress {
    IpAddress ip;
    std::uint16_t port = 0;

    /// "127.0.0.1:9464", "[::1]:9464" or "localhost:9464". A port alone means loopback.
    static Result<ListenAddress> parse(std::string_view text);
};

}  // namespace amble
