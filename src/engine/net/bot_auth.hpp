#pragma once

#include <string>
#include <vector>

#include "base/time.hpp"
#include "engine/net/http.hpp"
#include "engine/net/signing_key.hpp"

// HTTP Message Signatures (RFC 9421), as draft-ietf-webbotauth-httpsig-protocol-00 uses them.
namespace amble {

/// A part of a request that a signature covers.
struct SignedComponent {
    /// As it is serialised, with its quotes and parameters.
    std::string identifier;
    std::string value;
};

/// The headers Signature-Input and Signature. `parameters` are serialised: ";created=1;tag=...".
std::vector<Header> sign_message(const SigningKey& key, std::string_view label,
                                 const std::vector<SignedComponent>& components,
                                 std::string_view parameters);

/// How Signature-Agent is written. Earlier drafts had a string, and some verifiers still want it.
enum class SignatureForm { dictionary, string };

constexpr std::string_view key_directory_path = "/.well-known/http-message-signatures-directory";
constexpr std::string_view key_directory_type =
    "application/http-message-signatures-directory+json";

struct BotAuth {
    SigningKey key;
    /// The https origin that serves the key directory. Without one, a site must have the key.
    std::string agent;
    SignatureForm form = SignatureForm::dictionary;

    std::vector<Header> headers_for(std::string_view method, const Url& url, Time now) const;
};

/// The JSON Web Key Set that publishes these keys.
std::string key_directory(const std::vector<SigningKey>& keys);

}  // namespace amble
