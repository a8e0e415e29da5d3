#pragma once

#include <vector>

#include "engine/store/page_rows.hpp"

// Keys as the table `frontier` has them: eight bytes each, least significant first.
namespace amble {

inline void put_key(std::string& packed, UrlKey key) {
    for (int shift = 0; shift < 64; shift += 8) {
        packed += static_cast<char>(key.value >> shift);
    }
}

inline std::vector<UrlKey> unpack_keys(std::string_view packed) {
    std::vector<UrlKey> keys(packed.size() / 8);
    for (std::size_t at = 0; at < keys.size() * 8; ++at) {
        keys[at / 8].value |= std::uint64_t{static_cast<unsigned char>(packed[at])} << (at % 8 * 8);
    }
    return keys;
}

}  // namespace amble
