#pragma once

#include <cstdint>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/time.hpp"

namespace amble {

enum class Ending {
    finished,
    out_of_time,
    at_max_disk,
    interrupted,
    /// It could wait no longer for its network. Only `Offline` carries this.
    offline,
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

/// Ends a run that could not wait for its network to come back. Its queue is whole.
class Offline : public Failure {
public:
    Offline(Error error, const RunTotals& run) : Failure(std::move(error)), totals(run) {}
    RunTotals totals;
};

}  // namespace amble
