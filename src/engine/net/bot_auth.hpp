#pragma once

#include <string>
#include <vector>

#include "base/time.hpp"
#include "engine/net/http.hpp"
#include "engine/net/signing_key.hpp"

// HTTP Message Signatures (RFC 9421), as Web Bot Auth uses them.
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

/// How Signature-Agent is written. draft-ietf-webbotauth-httpsig-protocol-00 has a dictionary, but
/// Cloudflare's verifier takes only the string of the earlier drafts.
enum class SignatureForm { dictionary, string };

constexpr std::string_view key_directory_path = "/.well-known/http-message-signatures-directory";
constexpr std::string_view key_directory_type =
    "application/http-message-signatures-directory+json";

struct BotAuth {
    SigningKey key;
    /// The https origin that serves the key directory. Without one, a site must have the key.
    std::string agent;
    SignatureForm form = SignatureForm::string;

    std::vector<Header> headers_for(std::string_view method, const Url& url, Time now) const;
};

/// The JSON Web Key Set that publishes these keys.
std::string key_directory(const std::vector<SigningKey>& keys);

/// A directory is served as a plain file, so its signatures are made once, and must last.
constexpr std::chrono::days key_directory_lifetime{365};

/// The headers to serve that file with at `origin`. Each key signs for the origin's name, so that
/// nobody can pass off a copy as their own.
std::vector<Header> key_directory_headers(const std::vector<SigningKey>& keys, const Url& origin,
                                          Time now);

}  // namespace amble
