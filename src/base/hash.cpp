#include "base/hash.hpp"

#include <xxhash.h>

namespace amble {

std::uint64_t hash64(std::string_view data) {
    return XXH3_64bits(data.data(), data.size());
}

}  // namespace amble
