#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "base/schedule/zone.hpp"

// When a daemon visits. Nothing here reads a clock or keeps state: the next visit follows from the
// start of the last one, which the workspace stores, so a restart changes nothing.
namespace amble {

/// Once on each day of a zone's calendar.
struct DailySchedule {
    std::chrono::seconds time_of_day{};
    Zone zone;
};

/// From one visit's start to the next one's.
struct IntervalSchedule {
    Duration interval{};
};

using Schedule = std::variant<DailySchedule, IntervalSchedule>;

/// The value of `--at`: "02:30", "2:30pm" or "02:30:15 Australia/Sydney".
Result<Schedule> parse_at(std::string_view text, const Zone& local = Zone::local());
/// The value of `--every`: a duration above zero.
Result<Schedule> parse_every(std::string_view text);
/// Daily, at a minute from 01:00 to 04:59 that depends only on `seed`.
Schedule default_schedule(std::uint64_t seed, const Zone& local = Zone::local());

/// "daily at 02:30 Australia/Sydney", "every 6 h"
std::string describe(const Schedule& schedule);

/// When the next visit starts: `now` if one is due, however many were missed.
/// `last_start` belongs to the visit with the highest number, which after a change of the clock
/// need not be the latest time. Both times are `wall_time()`'s.
Time next_due(const Schedule& schedule, std::optional<Time> last_start, Time now);

}  // namespace amble
