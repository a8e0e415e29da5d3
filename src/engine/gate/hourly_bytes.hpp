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
    /// The time from which the last hour's total is below `cap`.
    Time below_at(Bytes cap) const;

private:
    static constexpr Duration slot_length = 5min;

    std::int64_t newest_ = 0;
    Bytes in_newest_;
    /// The latest first. Floats, since there may be a million sites: they are exact up to 16 MiB,
    /// and rounded up beyond.
    std::array<float, 1h / slot_length> earlier_{};
};

}  // namespace amble
