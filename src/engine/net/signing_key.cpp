#include "engine/net/signing_key.hpp"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include <algorithm>

#include "base/handle.hpp"
#include "base/markup/base64.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble {
namespace {

constexpr std::size_t public_key_size = 32;
constexpr std::size_t signature_size = 64;
constexpr std::size_t sha256_size = 32;

unsigned char* bytes_of(std::string& text) {
    return reinterpret_cast<unsigned char*>(text.data());
}

void require(bool succeeded) {
    if (!succeeded) {
        throw Failure(cannot_do("OpenSSL cannot use an Ed25519 key", "check its configuration"));
    }
}

std::string base64_url(std::string_view bytes) {
    std::string text = encode_base64(bytes);
    std::erase(text, '=');
    std::ranges::replace(text, '+', '-');
    std::ranges::replace(text, '/', '_');
    return text;
}

std::string thumbprint(std::string_view public_part) {
    const std::string key = fmt::format(R"({{"crv":"Ed25519","kty":"OKP","x":"{}"}})", public_part);
    std::string digest(sha256_size, '\0');
    require(EVP_Digest(key.data(), key.size(), bytes_of(digest), nullptr, EVP_sha256(), nullptr) ==
            1);
    return base64_url(digest);
}

/// Without this, OpenSSL would ask on the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*context*/) {
    return -1;
}

std::string_view why_unreadable(std::string_view file) {
    if (file.contains("ENCRYPTED")) {
        return "this key has a passphrase";
    }
    if (file.contains("OPENSSH")) {
        return "this is an SSH key";
    }
    return file.contains("PUBLIC KEY") ? "this is a public key, not the private one"
                                       : "this is not a private key in PEM format";
}

}  // namespace

SigningKey::SigningKey(EVP_PKEY* key) : key_(key, EVP_PKEY_free) {
    std::string raw(public_key_size, '\0');
    std::size_t size = raw.size();
    require(key != nullptr && EVP_PKEY_get_raw_public_key(key, bytes_of(raw), &size) == 1);
    public_part_ = base64_url(raw);
    id_ = thumbprint(public_part_);
}

Result<SigningKey> SigningKey::parse(std::string_view file) {
    const std::string remedy = "make one with `amble init --new-key`";
    // A pasted key may be indented, or have any line ends.
    const std::string text = decode_text_file(file);
    std::string pem;
    for (const std::string_view line : split(text, "\r\n")) {
        pem += fmt::format("{}\n", line);
    }
    const Handle<BIO, BIO_free> input(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
    Handle<EVP_PKEY, EVP_PKEY_free> key(
        PEM_read_bio_PrivateKey(input.get(), nullptr, no_passphrase, nullptr));
    ERR_clear_error();
    if (!key) {
        return bad_input(std::string(why_unreadable(pem)), remedy);
    }
    if (EVP_PKEY_is_a(key.get(), "ED25519") != 1) {
        return bad_input("this key is not an Ed25519 key", remedy);
    }
    return SigningKey(key.release());
}

SigningKey SigningKey::generate() {
    return SigningKey(EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"));
}

std::string SigningKey::to_pem() const {
    const Handle<BIO, BIO_free> output(BIO_new(BIO_s_mem()));
    require(PEM_write_bio_PrivateKey(output.get(), key_.get(), nullptr, nullptr, 0, nullptr,
                                     nullptr) == 1);
    std::string pem(BIO_ctrl_pending(output.get()), '\0');
    require(BIO_read(output.get(), pem.data(), static_cast<int>(pem.size())) == std::ssize(pem));
    return pem;
}

std::string SigningKey::sign(std::string_view message) const {
    const Handle<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
    std::string signature(signature_size, '\0');
    std::size_t size = signature.size();
    require(EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key_.get()) == 1 &&
            EVP_DigestSign(context.get(), bytes_of(signature), &size,
                           reinterpret_cast<const unsigned char*>(message.data()),
                           message.size()) == 1);
    return signature;
}

}  // namespace amble
