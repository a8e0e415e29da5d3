#include "support/certificate.hpp"

#include "support/process.hpp"

namespace amble::test {

Certificate::Certificate() {
    const Finished made =
        Process({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                 "-nodes", "-days", "2", "-subj", "/CN=secure.test", "-addext",
                 "subjectAltName=DNS:localhost,DNS:secure.test,IP:127.0.0.1", "-keyout", key(),
                 "-out", pem()})
            .wait();
    if (made.status != 0) {
        throw std::runtime_error("openssl failed: " + made.err);
    }
}

}  // namespace amble::test
