#include "engine/net/route.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>

#include "base/file.hpp"

namespace amble {
namespace {

/// Any will do.
constexpr std::uint16_t discard_port = 9;

/// Connecting a datagram socket only chooses a route.
template <class Place>
bool can_connect(int family, const Place& place) {
    const Descriptor probe(socket(family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    if (!probe) {
        return errno != EAFNOSUPPORT;  // Being out of descriptors says nothing about routes.
    }
    return connect(probe.get(), reinterpret_cast<const sockaddr*>(&place), sizeof place) == 0;
}

}  // namespace

bool has_route(const IpAddress& address) {
    if (address.is_v4()) {
        sockaddr_in place{.sin_family = AF_INET, .sin_port = htons(discard_port)};
        std::memcpy(&place.sin_addr, &address.bytes[12], sizeof place.sin_addr);
        return can_connect(AF_INET, place);
    }
    sockaddr_in6 place{.sin6_family = AF_INET6, .sin6_port = htons(discard_port)};
    std::memcpy(&place.sin6_addr, address.bytes.data(), sizeof place.sin6_addr);
    return can_connect(AF_INET6, place);
}

}  // namespace amble
