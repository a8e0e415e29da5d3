#pragma once

#include "base/time.hpp"

namespace amble::test {

/// While one exists, every clock of this program stands still until it is moved.
class VirtualClock {
public:
    /// A Friday, at midnight UTC.
    static constexpr Time start{std::chrono::days(20'000)};

    VirtualClock();
    VirtualClock(const VirtualClock&) = delete;
    VirtualClock& operator=(const VirtualClock&) = delete;
    ~VirtualClock();

    static Duration elapsed();
    static void advance(Duration step);
    /// Moves only the time of day, as an operator or NTP would.
    static void correct(Duration step);
};

}  // namespace amble::test
