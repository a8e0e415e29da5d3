#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace amble::test {

/// A root, an intermediate, and a leaf for localhost, *.secure.test and 127.0.0.1.
class Chain {
public:
    /// The leaf says that its issuer is published at `issuer_url`.
    explicit Chain(const std::string& issuer_url);

    Path root() const { return folder_.path() / "root.pem"; }
    Path intermediate() const { return folder_.path() / "intermediate.pem"; }
    std::string intermediate_der() const;
    Path leaf() const { return folder_.path() / "leaf.pem"; }
    /// The leaf and the intermediate, as a server ought to send them.
    Path whole() const { return folder_.path() / "whole.pem"; }
    Path key() const { return folder_.path() / "leaf.key"; }

private:
    void issue(const std::string& name, const std::string& issuer,
               const std::vector<std::string>& extensions) const;

    TempDir folder_;
};

}  // namespace amble::test
