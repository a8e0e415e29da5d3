#include "engine/net/content_encoding.hpp"

#include <algorithm>
#include <array>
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

/// The rest of IANA's registry.
bool is_coding_that_we_lack(std::string_view name) {
    constexpr auto names = std::to_array<std::string_view>(
        {"compress", "x-compress", "aes128gcm", "dcb", "dcz", "exi", "pack200-gzip"});
    return std::ranges::count(names, lowercase(name)) > 0;
}

/// In the order applied.
std::vector<std::string_view> codings_of(const ResponseHead& head) {
    std::vector<std::string_view> values = head.find_all("Content-Encoding");
    // Of the transfer codings, libcurl undoes only "chunked".
    std::ranges::copy(head.find_all("Transfer-Encoding"), std::back_inserter(values));
    std::vector<std::string_view> names;
    for (const std::string_view value : values) {
        std::ranges::copy(split(value, ","), std::back_inserter(names));
    }
    return names;
}

/// Nothing if they cannot all be undone.
std::optional<std::vector<Codec>> layers_of(const ResponseHead& head) {
    std::vector<Codec> layers;
    for (const std::string_view name : codings_of(head)) {
        if (const auto codec = codec_named(name)) {
            layers.push_back(*codec);
        } else if (is_coding_that_we_lack(name)) {
            return std::nullopt;
        }
    }
    return layers.size() > most_layers ? std::nullopt : std::optional(std::move(layers));
}

}  // namespace

std::string_view coding_that_we_lack(const ResponseHead& head) {
    const std::vector<std::string_view> names = codings_of(head);
    const auto found = std::ranges::find_if(names, is_coding_that_we_lack);
    return found == names.end() ? "" : *found;
}

std::optional<Decompressed> decode_body(const ResponseHead& head, std::string_view body,
                                        Bytes cap) {
    const auto layers = layers_of(head);
    if (!layers) {
        return body.empty() ? std::nullopt : std::optional(Decompressed{.end = DecodeEnd::corrupt});
    }
    std::optional<Decompressed> decoded;
    for (const Codec codec : std::views::reverse(*layers)) {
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
