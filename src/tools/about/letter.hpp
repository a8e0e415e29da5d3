#pragma once

#include <string>
#include <string_view>

#include "tools/about/document.hpp"

namespace amble::notice {

struct Envelope {
    /// Either may be empty, which leaves its header for the operator to fill in.
    std::string from;
    std::string to;
    std::string subject;
};

/// The headers, a blank line and the body, as `sendmail -t` and mail programs take them.
std::string as_mail(const Envelope& envelope, const about::Document& body);

/// The address that RFC 2142 gives to those who run a host's web server. Empty for an IP address.
std::string webmaster_of(std::string_view host);

}  // namespace amble::notice
