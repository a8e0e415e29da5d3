#pragma once

#include "support/certificate.hpp"
#include "support/process.hpp"

namespace amble::test {

/// A real nginx on 127.0.0.1, which serves a folder over TLS: with HTTP/2 on one port, and with
/// HTTP/1.1 on another. Its certificate is also good for secure.test.
class Nginx {
public:
    static constexpr int http2_port = 8443;
    static constexpr int http1_port = 8444;

    /// `directives` go in its `server` block. `chain` and `key` replace its own certificate.
    explicit Nginx(std::string_view directives = {}, const Path& chain = {}, const Path& key = {});

    void add_file(const Path& name, std::string_view contents) const;
    Path ca_file() const { return certificate_.pem(); }
    static std::string url(std::string_view path, int port = http2_port);

private:
    Certificate certificate_;
    TempDir folder_;
    Process process_;
};

}  // namespace amble::test
