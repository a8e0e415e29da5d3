#include "engine/settings/listen_address.hpp"

#include <fmt/core.h>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace amble {

Result<ListenAddress> ListenAddress::parse(std::string_view text) {
    text = trim(text);
    const std::size_t colon = text.rfind(':');
    const bool has_host = colon != std::string_view::npos;
    const std::string_view host = text.substr(0, has_host ? colon : 0);
    const bool is_loopback = host.empty() || equals_ignoring_case(host, "localhost");
    const auto ip = IpAddress::parse(is_loopback ? "127.0.0.1" : host);
    const auto port = parse_unsigned(text.substr(has_host ? colon + 1 : 0));
    if (!ip || !port || *port > UINT16_MAX || (host.contains(':') && !host.starts_with('['))) {
        return bad_input(fmt::format("{} is not an address and a port", in_quotes(text)),
                         "write one like 127.0.0.1:9464");
    }
    return ListenAddress{*ip, static_cast<std::uint16_t>(*port)};
}

}  // namespace amble
