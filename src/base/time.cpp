#include "base/time.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <ctime>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

using std::chrono::duration_cast;

/// Far above any real wait, and far enough below the range of `Time` for sums to be safe.
constexpr double longest_seconds = 100.0 * 365 * 86400;

constexpr auto time_units = std::to_array<Unit>({
    {"ms", 0.001},   {"s", 1},        {"sec", 1},     {"secs", 1},      {"second", 1},
    {"seconds", 1},  {"m", 60},       {"min", 60},    {"mins", 60},     {"minute", 60},
    {"minutes", 60}, {"h", 3600},     {"hour", 3600}, {"hours", 3600},  {"d", 86400},
    {"day", 86400},  {"days", 86400}, {"w", 604800},  {"week", 604800}, {"weeks", 604800},
});

Duration since_boot() {
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return std::chrono::seconds(now.tv_sec) + Duration(now.tv_nsec / 1000);
}

std::optional<double> sum_of_parts(std::string_view text) {
    double seconds = 0;
    while (!text.empty()) {
        const auto part = take_quantity(text, time_units);
        if (!part) {
            return std::nullopt;
        }
        seconds += *part;
    }
    return seconds;
}

std::string two_units(std::int64_t count, std::int64_t in_large, std::string_view large,
                      std::string_view small) {
    if (count % in_large == 0) {
        return fmt::format("{} {}", count / in_large, large);
    }
    return fmt::format("{} {} {} {}", count / in_large, large, count % in_large, small);
}

}  // namespace

Time wall_time() {
    return std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
}

Clock::Clock() : at_boot_(wall_time() - since_boot()) {}

Time Clock::now() const {
    return at_boot_ + since_boot();
}

Duration Clock::correction(Duration known) const {
    constexpr Duration tolerance = 50ms;
    // The thread may stand still between any two readings.
    const Time before = now();
    const Time wall = wall_time();
    const Time after = now();
    const bool fits = before + known - tolerance <= wall && wall <= after + known + tolerance;
    return fits || after - before > tolerance ? known : wall - after;
}

Result<Duration> parse_duration(std::string_view text) {
    const std::string_view trimmed = trim(text);
    auto seconds = parse_decimal(trimmed);
    if (!seconds && !trimmed.empty()) {
        seconds = sum_of_parts(trimmed);
    }
    if (!seconds) {
        return bad_input(fmt::format("{} is not a duration", in_quotes(text)),
                         "write one like 250ms, 1.5s, 5m, 3h or 7d");
    }
    if (*seconds > longest_seconds) {
        return bad_input(fmt::format("{} is too long", in_quotes(text)), "the most is 100 years");
    }
    return Duration(std::llround(*seconds * 1e6));
}

std::string format_duration(Duration duration) {
    const double seconds = to_seconds(duration);
    if (duration == 0s) {
        return "0 s";
    }
    if (seconds < 0.9995) {
        return fmt::format("{:.3g} ms", seconds * 1000);
    }
    if (seconds < 59.95) {
        return fmt::format("{:.3g} s", seconds);
    }
    if (seconds < 3599.5) {
        return two_units(std::llround(seconds), 60, "min", "s");
    }
    if (seconds < 86370) {
        return two_units(std::llround(seconds / 60), 60, "h", "min");
    }
    return two_units(std::llround(seconds / 3600), 24, "d", "h");
}

double to_seconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}

std::string format_time(Time time) {
    const auto day = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(day);
    const std::chrono::hh_mm_ss clock(duration_cast<std::chrono::milliseconds>(time - day));
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:03}Z", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                       clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                       clock.subseconds().count());
}

std::string format_time(Time time, const char* pattern) {
    const std::time_t seconds =
        std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
    std::tm parts{};
    gmtime_r(&seconds, &parts);
    std::array<char, 128> text{};
    return {text.data(), std::strftime(text.data(), text.size(), pattern, &parts)};
}

}  // namespace amble
