#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace amble {

/// RFC 4648 section 4, padded, on one line.
std::string encode_base64(std::string_view bytes);
/// Nothing unless all of `text` is base64. The padding is optional.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace amble
