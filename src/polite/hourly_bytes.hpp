#pragma once

#include <array>
#include <cstdint>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace amble {

/// What a site has sent in the last hour, in constant memory. Bytes count from the end of their
/// five-minute slot, so they may count for a little longer than an hour, and never for less.
class HourlyBytes {
public:
    void add(Time at, Bytes bytes);
    /// From when less than `cap` counts.
    Time below_at(Bytes cap) const;

private:
    static constexpr Duration slot_length = 5min;

    /// The newest first.
    std::array<Bytes, (1h / slot_length) + 1> slots_{};
    std::int64_t newest_ = 0;
};

}  // namespace amble
