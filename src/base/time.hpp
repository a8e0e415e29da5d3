#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace amble {

using namespace std::chrono_literals;

using Duration = std::chrono::microseconds;
using Time = std::chrono::sys_time<Duration>;

/// The system's time of day, which can jump.
Time wall_time();

/// Starts at the time of day, then only runs forward, so that setting the system's clock cannot
/// shorten a gap. Time spent suspended counts.
class Clock {
public:
    Clock();
    Time now() const;
    /// How far the system's clock has been set ahead of this one, or back. It gives `known` unless
    /// that is surely wrong, so that only a real correction changes the answer.
    Duration correction(Duration known) const;

private:
    Time at_boot_;
};

/// Reads `250ms`, `1.5s`, `5m`, `3h`, `7d`, `1h30m` or bare seconds.
Result<Duration> parse_duration(std::string_view text);
/// For people, to two units: "250 ms", "1.5 s", "3 min 20 s", "7 d".
std::string format_duration(Duration duration);

double to_seconds(Duration duration);

/// RFC 3339 in UTC with milliseconds: "2026-01-31T09:05:00.250Z".
std::string format_time(Time time);
/// A `strftime` pattern, applied in UTC.
std::string format_time(Time time, const char* pattern);

}  // namespace amble
