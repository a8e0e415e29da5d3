#include "engine/warc/digest.hpp"

#include <openssl/evp.h>

#include <array>
#include <cstdint>

#include "base/handle.hpp"

namespace amble::warc {
namespace {

using Sha1 = std::array<unsigned char, 20>;

Sha1 sha1(std::initializer_list<std::string_view> pieces) {
    // Looking the algorithm up takes a lock, and longer than hashing a small record.
    static const Handle<EVP_MD, EVP_MD_free> algorithm(EVP_MD_fetch(nullptr, "SHA1", nullptr));
    const Handle<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
    EVP_DigestInit_ex2(context.get(), algorithm.get(), nullptr);
    for (const std::string_view piece : pieces) {
        EVP_DigestUpdate(context.get(), piece.data(), piece.size());
    }
    Sha1 sum{};
    EVP_DigestFinal_ex(context.get(), sum.data(), nullptr);
    return sum;
}

}  // namespace

std::string digest(std::initializer_list<std::string_view> pieces) {
    constexpr std::string_view alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
    std::string text = "sha1:";
    std::uint32_t bits = 0;
    int held = 0;
    for (const unsigned char byte : sha1(pieces)) {
        bits = (bits << 8) | byte;
        for (held += 8; held >= 5; held -= 5) {
            text += alphabet[(bits >> (held - 5)) & 31];
        }
    }
    return text;
}

}  // namespace amble::warc
