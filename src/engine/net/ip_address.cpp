#include "engine/net/ip_address.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

constexpr std::size_t v4_offset = 12;

std::vector<Network> networks(std::initializer_list<std::string_view> ranges) {
    std::vector<Network> parsed;
    for (const std::string_view range : ranges) {
        parsed.push_back(Network::parse(range).value());
    }
    return parsed;
}

/// From IANA's special-purpose address registries, with multicast.
bool is_special(const IpAddress& address) {
    static const std::vector<Network> special = networks({
        "0.0.0.0/8",
        "10.0.0.0/8",
        "100.64.0.0/10",
        "127.0.0.0/8",
        "169.254.0.0/16",
        "172.16.0.0/12",
        "192.0.0.0/24",
        "192.0.2.0/24",
        "192.88.99.0/24",
        "192.168.0.0/16",
        "198.18.0.0/15",
        "198.51.100.0/24",
        "203.0.113.0/24",
        "224.0.0.0/3",
        "2001::/23",
        "2001:db8::/32",
        "3fff::/20",
    });
    return std::ranges::any_of(special, [&](const Network& net) { return net.contains(address); });
}

/// The IPv4 address that a NAT64 or 6to4 gateway would connect to; else `address` itself.
IpAddress past_gateways(const IpAddress& address) {
    static const Network nat64 = Network::parse("64:ff9b::/96").value();
    static const Network six_to_four = Network::parse("2002::/16").value();
    if (nat64.contains(address)) {
        return IpAddress::from_v4(&address.bytes[v4_offset]);
    }
    return six_to_four.contains(address) ? IpAddress::from_v4(&address.bytes[2]) : address;
}

}  // namespace

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
    if (text.starts_with('[') && text.ends_with(']')) {
        text = text.substr(1, text.size() - 2);
    }
    const std::string terminated(text);
    IpAddress address;
    if (inet_pton(AF_INET, terminated.c_str(), address.bytes.data()) == 1) {
        return from_v4(address.bytes.data());
    }
    if (inet_pton(AF_INET6, terminated.c_str(), address.bytes.data()) == 1) {
        return address;
    }
    return std::nullopt;
}

IpAddress IpAddress::from_v4(const void* four_bytes) {
    IpAddress address;
    address.bytes[10] = address.bytes[11] = 0xff;
    std::memcpy(&address.bytes[v4_offset], four_bytes, 4);
    return address;
}

bool IpAddress::is_v4() const {
    return *this == from_v4(&bytes[v4_offset]);
}

std::string IpAddress::to_string() const {
    if (is_v4()) {
        return fmt::format("{}.{}.{}.{}", bytes[12], bytes[13], bytes[14], bytes[15]);
    }
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(AF_INET6, bytes.data(), text.data(), text.size());
    return text.data();
}

std::string IpAddress::to_host() const {
    return is_v4() ? to_string() : fmt::format("[{}]", to_string());
}

Result<Network> Network::parse(std::string_view cidr) {
    const auto [address_text, bits_text] = split_once(trim(cidr), '/');
    const auto address = IpAddress::parse(address_text);
    const std::size_t width = address_text.contains(':') ? 128 : 32;
    const auto bits = cidr.contains('/') ? parse_unsigned(bits_text) : width;
    if (!address || !bits || *bits > width) {
        return bad_input(fmt::format("{} is not an address range", in_quotes(cidr)),
                         "write one like 10.0.0.0/8 or fd00::/8");
    }
    Network network;
    network.first_ = *address;
    network.prefix_bits_ = 128 - width + *bits;
    return network;
}

bool Network::contains(const IpAddress& address) const {
    const std::size_t whole = prefix_bits_ / 8;
    const std::size_t rest = prefix_bits_ % 8;
    return std::memcmp(address.bytes.data(), first_.bytes.data(), whole) == 0 &&
           (rest == 0 || ((address.bytes[whole] ^ first_.bytes[whole]) >> (8 - rest)) == 0);
}

bool is_public(const IpAddress& address) {
    static const Network global_unicast = Network::parse("2000::/3").value();
    const IpAddress reached = past_gateways(address);
    return (reached.is_v4() || global_unicast.contains(reached)) && !is_special(reached);
}

}  // namespace amble
