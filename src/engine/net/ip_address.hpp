#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace amble {

/// An IPv4 address is held in its IPv4-mapped form, so that both spellings compare equal.
struct IpAddress {
    std::array<std::uint8_t, 16> bytes{};

    /// An IPv6 address may stand in brackets.
    static std::optional<IpAddress> parse(std::string_view text);
    /// From four bytes in network order.
    static IpAddress from_v4(const void* four_bytes);

    bool is_v4() const;
    std::string to_string() const;
    /// As in a URL: IPv6 in brackets.
    std::string to_host() const;

    auto operator<=>(const IpAddress&) const = default;
};

/// A range of addresses.
class Network {
public:
    /// "10.0.0.0/8", "fd00::/8", or one address.
    static Result<Network> parse(std::string_view cidr);

    bool contains(const IpAddress& address) const;

private:
    IpAddress first_;
    std::size_t prefix_bits_ = 0;
};

/// False for loopback, private, link-local, multicast and every other special-purpose range, and
/// for IPv6 addresses that lead to such an IPv4 address.
bool is_public(const IpAddress& address);

}  // namespace amble
