#pragma once

#include <optional>
#include <string>

#include "base/time.hpp"

struct ssl_st;

namespace amble {

/// What a TLS handshake showed. What is not known is empty.
struct TlsDetails {
    /// Such as "TLSv1.3".
    std::string protocol;
    std::optional<Time> expires;
    /// Such as "RSA" or "EC".
    std::string key_type;
    int key_bits = 0;
    /// Such as "sha256WithRSAEncryption".
    std::string signature;
};

TlsDetails details_of(const ssl_st& connection);

}  // namespace amble
