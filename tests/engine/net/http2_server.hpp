#pragma once

#include <openssl/ssl.h>

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "base/file.hpp"
#include "base/handle.hpp"
#include "support/chain.hpp"

namespace amble::test {

/// A TLS server on 127.0.0.1 that turns HTTP/2 requests away in ways that nginx cannot be made to.
/// Over HTTP/1.1 it always answers 200. Its end waits for its connections to be closed.
class Http2Server {
public:
    static constexpr int port = 8445;

    enum class Act { answer, refuse_stream, require_http1, go_away, go_away_for_http1, drop };

    /// It does these in turn; the last repeats.
    Http2Server(const Chain& chain, std::vector<Act> script);
    ~Http2Server();

    int connections() const { return connections_; }
    int requests() const { return requests_; }

private:
    void serve(SSL& connection);
    void serve_http2(SSL& connection);

    std::vector<Act> script_;
    std::atomic<int> connections_ = 0;
    std::atomic<int> requests_ = 0;
    Handle<SSL_CTX, SSL_CTX_free> context_;
    Descriptor listener_;
    std::jthread thread_;
};

}  // namespace amble::test
