#include "support/chain.hpp"

#include "support/process.hpp"

namespace amble::test {
namespace {

std::string run_openssl(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "openssl");
    const Finished made = Process(arguments).wait();
    if (made.status != 0) {
        throw std::runtime_error("openssl failed: " + made.err);
    }
    return made.out;
}

}  // namespace

Chain::Chain(const std::string& issuer_url) {
    issue("root", "", {"keyUsage=keyCertSign"});
    issue("intermediate", "root", {"keyUsage=keyCertSign"});
    issue(
        "leaf", "intermediate",
        {"subjectAltName=DNS:localhost,DNS:*.secure.test,IP:127.0.0.1",
         "authorityInfoAccess=caIssuers;URI:ldap://directory.test/ca,caIssuers;URI:" + issuer_url});
    folder_.write("whole.pem", read_file(leaf()).value() + read_file(intermediate()).value());
}

std::string Chain::intermediate_der() const {
    return run_openssl({"x509", "-in", intermediate(), "-outform", "DER"});
}

void Chain::issue(const std::string& name, const std::string& issuer,
                  const std::vector<std::string>& extensions) const {
    const std::string own = folder_.path() / name;
    std::vector<std::string> arguments{
        "req",        "-x509", "-newkey",   "ec",    "-pkeyopt",    "ec_paramgen_curve:P-256",
        "-nodes",     "-days", "60",        "-subj", "/CN=" + name, "-keyout",
        own + ".key", "-out",  own + ".pem"};
    if (const std::string signer = folder_.path() / issuer; !issuer.empty()) {
        arguments.insert(arguments.end(), {"-CA", signer + ".pem", "-CAkey", signer + ".key"});
    }
    for (const std::string& extension : extensions) {
        arguments.insert(arguments.end(), {"-addext", extension});
    }
    run_openssl(arguments);
}

}  // namespace amble::test
