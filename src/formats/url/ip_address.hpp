#pragma once

#include <string>
#include <string_view>

// IP addresses as hosts of URLs: the URL Standard, sections 3.5 and 3.6.
namespace amble {

/// Whether a lower-case `domain` must be read as an IPv4 address, valid or not.
bool ends_in_a_number(std::string_view domain);

/// Appends the dotted decimal form of `input`, which may have one to four parts, each decimal,
/// octal or lower-case hexadecimal: "0x7f.1" is 127.0.0.1. False if it is no address.
bool append_ipv4(std::string& out, std::string_view input);

/// Appends the shortest form of `input`, adding the brackets. False if it is no address.
bool append_ipv6(std::string& out, std::string_view input);

}  // namespace amble
