#pragma once

#include "support/files.hpp"

namespace amble::test {

/// A self-signed certificate for localhost, secure.test and 127.0.0.1. It is its own CA file.
class Certificate {
public:
    Certificate();

    Path pem() const { return folder_.path() / "certificate.pem"; }
    Path key() const { return folder_.path() / "key.pem"; }

private:
    TempDir folder_;
};

}  // namespace amble::test
