#pragma once

#include <optional>
#include <string>
#include <string_view>

// Questions about hosts. Except for the two parsers, a host is in the form of `Url::host()`.
namespace amble {

/// The host parser of the URL Standard, section 3.5: appends the serialised form of `input`.
/// Returns false for an invalid host, and may then leave partial output in `out`.
bool append_host(std::string& out, std::string_view input);

/// The public suffix (by libpsl's built-in list) plus one label, without a final dot:
/// "a.shop.co.uk" gives "shop.co.uk". An IP address or a bare suffix is returned unchanged.
std::string registrable_domain(std::string_view host);

bool is_ip_address(std::string_view host);

/// Whether the hosts are equal, or differ only by a leading "www.".
bool are_www_twins(std::string_view a, std::string_view b);

/// Converts a host that a user typed to the form of `Url::host()`. An IPv6 address may lack its
/// brackets. Nothing if `text` is not a bare host, as when it has a scheme or a port.
std::optional<std::string> parse_host(std::string_view text);

}  // namespace amble
