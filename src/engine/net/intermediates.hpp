#pragma once

#include <openssl/x509.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/handle.hpp"
#include "base/hash.hpp"

namespace amble {

using Certificate = Handle<X509, X509_free>;

/// Certificates that servers left out of their chains, by the URL that the chains name for them
/// (RFC 5280 section 4.2.2.1). None is trusted: it only stands in for one that was not sent.
class Intermediates {
public:
    /// How many may be missing from one chain.
    static constexpr int most_missing = 3;

    /// False unless `body` holds certificates, as DER, PKCS #7 or PEM.
    bool add(std::string_view url, std::string_view body);
    /// Those that may lead on from the certificates that a server sent.
    std::vector<Certificate> to_complete(const STACK_OF(X509) * sent) const;
    /// Where the certificate's issuer can be had. Empty if it does not say, or that was fetched.
    std::string url_to_fetch(const X509& certificate) const;

private:
    StringMap<std::vector<Certificate>> by_url_;
};

}  // namespace amble
