#include "net/content_encoding.hpp"

#include <ranges>
#include <vector>

#include "base/text.hpp"

namespace amble {
namespace {

/// Servers do encode twice by mistake. More than this is an attempt to waste our time.
constexpr std::size_t most_layers = 4;

std::optional<Codec> codec_named(std::string_view name) {
    const std::string lower = lowercase(name);
    if (lower == "gzip" || lower == "x-gzip") {
        return Codec::gzip;
    }
    if (lower == "deflate") {
        return Codec::deflate;
    }
    if (lower == "br") {
        return Codec::brotli;
    }
    return lower == "zstd" ? std::optional(Codec::zstd) : std::nullopt;
}

std::vector<Codec> layers_of(const ResponseHead& head) {
    std::vector<Codec> layers;
    for (const std::string_view value : head.find_all("Content-Encoding")) {
        for (const std::string_view name : split(value, ",")) {
            if (const auto codec = codec_named(name)) {
                layers.push_back(*codec);
            }
        }
    }
    return layers;
}

}  // namespace

std::optional<Decompressed> decode_body(const ResponseHead& head, std::string_view body,
                                        Bytes cap) {
    const std::vector<Codec> layers = layers_of(head);
    if (layers.size() > most_layers) {
        return Decompressed{.end = DecodeEnd::corrupt};
    }
    std::optional<Decompressed> decoded;
    for (const Codec codec : std::views::reverse(layers)) {
        const std::string_view input = decoded ? std::string_view(decoded->data) : body;
        if (input.empty() || (codec == Codec::gzip && !is_gzip(input))) {
            continue;
        }
        Decompressed inner = decompress(codec, input, cap);
        if (decoded && decoded->end != DecodeEnd::complete) {
            inner.end = decoded->end;
        }
        decoded = std::move(inner);
    }
    return decoded;
}

}  // namespace amble
