#include "base/schedule/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.hpp"
#include "base/schedule/scan.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

using std::chrono::days;
using std::chrono::floor;

constexpr std::chrono::minutes quiet_hours_start = 1h;
constexpr std::uint64_t quiet_minutes = 240;

Duration period_of(const DailySchedule& /*daily*/) {
    return days(1);
}

Duration period_of(const IntervalSchedule& every) {
    return every.interval;
}

/// Each day has one moment, whatever the clocks do, since `to_time` picks one.
Time turn_after(const DailySchedule& daily, Time last_start) {
    for (auto day = floor<days>(daily.zone.to_local(last_start));; day += days(1)) {
        if (const Time turn = daily.zone.to_time(day + daily.time_of_day); turn > last_start) {
            return turn;
        }
    }
}

/// A visit starts a little after it is due, and adding the interval to that start would let the
/// lateness pile up. So the start is first rounded down to a step that divides the interval: a
/// hundredth of it, or a minute for long ones. That recovers the time it was due without storing
/// it, and a visit that was later than one step, as after a suspend, restarts the schedule.
Time turn_after(const IntervalSchedule& every, Time last_start) {
    const bool by_minutes = every.interval >= 100min && every.interval % 1min == 0s;
    const Duration step = by_minutes ? 1min : std::max<Duration>(every.interval / 100, 1us);
    return last_start - (last_start.time_since_epoch() % step) + every.interval;
}

}  // namespace

Result<Schedule> parse_at(std::string_view text, const Zone& local) {
    std::string_view rest = trim(text);
    const auto time_of_day = scan::take_time_of_day(rest);
    if (!time_of_day || rest.starts_with(':')) {
        return bad_input(fmt::format("{} is not a time of day", in_quotes(text)),
                         R"(write one like 02:30 or "02:30 Australia/Sydney")");
    }
    const Result<Zone> zone = rest.empty() ? local : Zone::named(trim(rest));
    if (!zone) {
        return std::unexpected(zone.error());
    }
    return DailySchedule{floor<std::chrono::seconds>(*time_of_day), *zone};
}

Result<Schedule> parse_every(std::string_view text) {
    const Result<Duration> interval = parse_duration(text);
    if (!interval) {
        return std::unexpected(interval.error());
    }
    if (*interval <= 0s) {
        return bad_input(fmt::format("{} leaves no time between visits", in_quotes(text)),
                         "write an interval like 30m, 6h or 7d");
    }
    return IntervalSchedule{*interval};
}

Schedule default_schedule(std::uint64_t seed, const Zone& local) {
    const std::chrono::minutes minute(hash64(std::to_string(seed)) % quiet_minutes);
    return DailySchedule{quiet_hours_start + minute, local};
}

std::string describe(const Schedule& schedule) {
    if (const auto* daily = std::get_if<DailySchedule>(&schedule)) {
        const char* pattern = daily->time_of_day % 1min == 0s ? "%H:%M" : "%H:%M:%S";
        return fmt::format("daily at {} {}", format_time(Time(daily->time_of_day), pattern),
                           daily->zone.name());
    }
    return fmt::format("every {}", format_duration(std::get<IntervalSchedule>(schedule).interval));
}

Time next_due(const Schedule& schedule, std::optional<Time> last_start, Time now) {
    const auto due = [&](const auto& kind) {
        // A small step back of the clock is waited out. After a large one the stored time says
        // nothing, and waiting for it could take years: visit, and count from there.
        if (!last_start || *last_start - now > period_of(kind) / 2) {
            return now;
        }
        return std::max(now, turn_after(kind, *last_start));
    };
    return std::visit(due, schedule);
}

}  // namespace amble
