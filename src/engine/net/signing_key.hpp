#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/error.hpp"

struct evp_pkey_st;

namespace amble {

/// An Ed25519 private key. Copies share it.
class SigningKey {
public:
    /// Reads PEM, as `openssl genpkey -algorithm ed25519` writes it. The error quotes none of it.
    static Result<SigningKey> parse(std::string_view file);
    static SigningKey generate();

    /// The private key.
    std::string to_pem() const;
    /// The `x` of its JSON Web Key (RFC 8037).
    const std::string& public_part() const { return public_part_; }
    /// The thumbprint of its JSON Web Key (RFC 7638).
    const std::string& id() const { return id_; }

    std::string sign(std::string_view message) const;

private:
    /// Takes ownership.
    explicit SigningKey(evp_pkey_st* key);

    std::shared_ptr<evp_pkey_st> key_;
    std::string public_part_;
    std::string id_;
};

}  // namespace amble
