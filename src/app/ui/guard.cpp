#include "app/ui/guard.hpp"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>

#include "base/text.hpp"

namespace amble::ui {
namespace {

/// In a time that says nothing of where they differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
    return given.size() == secret.size() &&
           CRYPTO_memcmp(given.data(), secret.data(), secret.size()) == 0;
}

std::string for_query(std::string_view text) {
    std::string encoded;
    for (const char c : text) {
        encoded += is_alnum(c) || c == '.' || c == '-'
                       ? std::string(1, c)
                       : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return encoded;
}

}  // namespace

std::string random_secret() {
    std::array<unsigned char, 24> bytes{};
    if (RAND_bytes(bytes.data(), bytes.size()) != 1) {
        throw Failure(cannot_do("the system gives no random numbers"));
    }
    return fmt::format("{:02x}", fmt::join(bytes, ""));
}

bool Guard::is_foreign(const serve::Request& request) const {
    const std::string host = lowercase(request.header("host"));
    const std::string port = port_ == 80 ? "" : fmt::format(":{}", port_);
    if (host != "127.0.0.1" + port && host != "localhost" + port) {
        return true;
    }
    return request.headers.contains("origin") && request.header("origin") != "http://" + host;
}

Guard::Verdict Guard::judge(const serve::Request& request) const {
    if (is_foreign(request)) {
        return Verdict::foreign;
    }
    const bool only_reads = request.method == "GET" || request.method == "HEAD";
    const bool has_link = request.path == "/"
                              ? is_same_secret(request.parameter("token"), token_)
                              : is_same_secret(request.parameter("pass"),
                                               pass_for(request.path, request.parameter("job")));
    const bool has_header = is_same_secret(request.header("authorization"), "Bearer " + token_);
    return has_header || (only_reads && has_link) ? Verdict::admitted : Verdict::no_token;
}

std::string Guard::link_to(std::string_view path, std::string_view job) const {
    return fmt::format("{}?job={}&pass={}", path, for_query(job), pass_for(path, job));
}

std::string Guard::pass_for(std::string_view path, std::string_view job) const {
    const std::string message = fmt::format("{} {}", for_query(path), for_query(job));
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    if (HMAC(EVP_sha256(), token_.data(), static_cast<int>(token_.size()),
             reinterpret_cast<const unsigned char*>(message.data()), message.size(), digest.data(),
             nullptr) == nullptr) {
        throw Failure(cannot_do("a link cannot be signed"));
    }
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace amble::ui
