#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace amble {

enum class Codec {
    gzip,
    /// With the zlib wrapper that HTTP prescribes, or without it, as some servers send it.
    deflate,
    brotli,
    zstd,
};

/// How decompressing ended. What was decoded up to that point is always delivered.
enum class DecodeEnd {
    complete,
    capped,  ///< There was more than the cap allows, or than the sink wanted.
    cut,     ///< The input ends in mid-stream.
    corrupt,
};

/// Takes the next piece of output, and returns false to stop.
using DecodeSink = std::function<bool(std::string_view)>;

/// Streams at most `cap` bytes to `sink`, in constant memory.
DecodeEnd decompress(Codec codec, std::string_view input, Bytes cap, const DecodeSink& sink);

struct Decompressed {
    std::string data;
    DecodeEnd end = DecodeEnd::complete;
};

Decompressed decompress(Codec codec, std::string_view input, Bytes cap);

constexpr bool is_gzip(std::string_view data) {
    return data.starts_with("\x1f\x8b");
}

}  // namespace amble
