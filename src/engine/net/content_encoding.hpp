#pragma once

#include <optional>
#include <string_view>

#include "base/decompress.hpp"
#include "engine/net/response_head.hpp"

namespace amble {

/// The value of our Accept-Encoding header. Archives keep bodies as they were sent, and replay
/// tools decode only these two, so deflate and zstd are read but not asked for.
constexpr std::string_view accepted_encodings = "gzip, br";

/// A registered coding that the response has and amble cannot undo, or empty. Any other unknown
/// name, such as "UTF-8" or "none", is a server's mistake.
std::string_view coding_that_we_lack(const ResponseHead& head);

/// Undoes a response's codings, giving at most `cap` bytes. Nothing if the body is to be
/// read as it is: it has no encoding, an unknown one, or is labelled gzip and is not.
std::optional<Decompressed> decode_body(const ResponseHead& head, std::string_view body, Bytes cap);

}  // namespace amble
