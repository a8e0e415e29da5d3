#pragma once

#include <openssl/ssl.h>

#include <memory>
#include <mutex>
#include <string>

#include "engine/net/http.hpp"
#include "engine/net/intermediates.hpp"
#include "engine/net/session_cache.hpp"

namespace amble {

class TlsClient;

/// What is known of one TLS connection. For the thread that has the connection.
struct TlsConnection {
    TlsClient* client;
    std::string session_key;
    Verification verification;
    /// After a handshake that failed for want of an intermediate certificate.
    std::string issuer_url;
    /// The server has sent HTTP/2's GOAWAY.
    bool is_closing = false;
    bool requires_http1 = false;

    /// Null unless a `TlsClient` set the connection up.
    static std::shared_ptr<TlsConnection> of(const SSL& ssl);
};

/// What all of a fetcher's TLS connections share, on whichever thread: the trusted authorities,
/// sessions to resume, and fetched intermediates. libcurl would load the first for each of its
/// pools, and search a short list for the second. The choice of protocols and ciphers stays the
/// system's, and libcurl still checks the host's name, in a resumed session too.
class TlsClient {
public:
    static constexpr Bytes session_memory = megabytes(128);

    /// Sets up the context of a new connection. Null if the authorities cannot be read.
    std::shared_ptr<TlsConnection> adopt(SSL_CTX& context, const HttpRequest& request);
    /// Some servers cannot resume what they offered.
    void forget_session(const TlsConnection& connection);
    bool add_intermediate(std::string_view url, std::string_view body);

private:
    struct Authorities {
        Handle<X509_STORE, X509_STORE_free> store;
        Time read_at;
    };

    bool trust(SSL_CTX& context, const std::string& ca_file);
    bool verify(X509_STORE_CTX* check, TlsConnection& connection);
    static void on_progress(const SSL* ssl, int where, int /*value*/);
    static int on_new_session(SSL* ssl, SSL_SESSION* session);

    std::mutex mutex_;
    StringMap<Authorities> authorities_;
    SessionCache sessions_{session_memory};
    Intermediates intermediates_;
};

/// The file of the system's authorities.
const char* system_ca_file();

}  // namespace amble
