#pragma once

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "tools/plan/estimate.hpp"

// An estimate's averages, as whole numbers and as words.
namespace amble::plan {

inline std::uint64_t whole_number(double amount) {
    return static_cast<std::uint64_t>(std::round(std::clamp(amount, 0.0, 1e19)));
}

/// Keeps a hopeless job's time within what a `Duration` holds.
constexpr double longest_seconds = 1e12;

inline Duration from_seconds(double seconds) {
    return Duration(std::llround(std::min(seconds, longest_seconds) * 1e6));
}

inline std::string size_text(double bytes) {
    return format_bytes({whole_number(bytes)});
}

inline std::string time_text(Duration time) {
    constexpr Duration year = std::chrono::years(1);
    if (time >= 2 * year) {
        return counted(static_cast<std::uint64_t>(time / year), "year");
    }
    return format_duration(std::chrono::round<std::chrono::milliseconds>(time));
}

inline double a_second(double amount, const Estimate& estimate) {
    return estimate.time < 1ms ? 0 : amount / to_seconds(estimate.time);
}

inline double a_site(double amount, const Outline& outline) {
    return amount / static_cast<double>(outline.site_count());
}

}  // namespace amble::plan
