#pragma once

#include <optional>
#include <string>

#include "base/time.hpp"

struct ssl_st;
struct x509_st;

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
    /// The chain held only with a certificate that the server did not send.
    bool lacks_intermediate = false;
};

std::optional<Time> expiry_of(const x509_st& certificate);

TlsDetails details_of(const ssl_st& connection);

}  // namespace amble
