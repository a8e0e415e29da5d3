#pragma once

#include <cstdint>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace amble {

enum class Ending {
    finished,
    out_of_time,
    at_max_disk,
    interrupted,
    /// A worker's lease ran out. It goes on in a new run.
    cut_off
};

/// What one run did, whatever its job.
struct RunTotals {
    Ending ending = Ending::finished;
    Duration elapsed{};
    std::uint64_t requests = 0;
    Bytes received;
};

}  // namespace amble
