#include "base/markup/base64.hpp"

#include <openssl/evp.h>

#include <algorithm>

#include "base/text.hpp"

namespace amble {
namespace {

/// OpenSSL counts in `int`, so long input goes in pieces: whole groups in either direction.
constexpr std::size_t piece_size = 12'000;

using Converter = int (*)(unsigned char* out, const unsigned char* in, int size);

std::string convert(Converter converter, std::string_view input) {
    std::string output((input.size() / 3 * 4) + 5, '\0');
    std::size_t size = 0;
    for (std::size_t at = 0; at < input.size(); at += piece_size) {
        const std::string_view piece = input.substr(at, piece_size);
        size += static_cast<std::size_t>(converter(
            reinterpret_cast<unsigned char*>(&output[size]),
            reinterpret_cast<const unsigned char*>(&input[at]), static_cast<int>(piece.size())));
    }
    output.resize(size);
    return output;
}

}  // namespace

std::string encode_base64(std::string_view bytes) {
    return convert(EVP_EncodeBlock, bytes);
}

std::optional<std::string> decode_base64(std::string_view text) {
    const std::string_view digits = text.substr(0, text.find_last_not_of('=') + 1);
    const auto is_base64_digit = [](char c) { return is_alnum(c) || c == '+' || c == '/'; };
    if (digits.size() % 4 == 1 || !std::ranges::all_of(digits, is_base64_digit)) {
        return std::nullopt;
    }
    std::string padded(digits);
    padded.resize((digits.size() + 3) / 4 * 4, '=');
    return convert(EVP_DecodeBlock, padded).substr(0, digits.size() * 3 / 4);
}

}  // namespace amble
