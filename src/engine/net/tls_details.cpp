#include "engine/net/tls_details.hpp"

#include <openssl/ssl.h>

#include <ctime>

namespace amble {
namespace {

std::string or_empty(const char* text) {
    return text ? text : "";
}

}  // namespace

std::optional<Time> expiry_of(const X509& certificate) {
    std::tm end{};
    if (ASN1_TIME_to_tm(X509_get0_notAfter(&certificate), &end) != 1) {
        return std::nullopt;
    }
    return Time(std::chrono::seconds(timegm(&end)));
}

TlsDetails details_of(const ssl_st& connection) {
    TlsDetails details{.protocol = SSL_get_version(&connection)};
    const X509* certificate = SSL_get0_peer_certificate(&connection);
    if (!certificate) {
        return details;
    }
    details.expires = expiry_of(*certificate);
    if (const EVP_PKEY* key = X509_get0_pubkey(certificate)) {
        details.key_type = or_empty(EVP_PKEY_get0_type_name(key));
        details.key_bits = EVP_PKEY_get_bits(key);
    }
    details.signature = or_empty(OBJ_nid2ln(X509_get_signature_nid(certificate)));
    return details;
}

}  // namespace amble
