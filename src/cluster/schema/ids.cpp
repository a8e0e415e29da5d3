#include "cluster/schema/ids.hpp"

#include <random>

namespace amble::cluster {

std::int64_t random_id() {
    std::random_device entropy;
    return std::uniform_int_distribution<std::int64_t>(1, std::int64_t{1} << 62)(entropy);
}

}  // namespace amble::cluster
