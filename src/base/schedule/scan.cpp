#include "base/schedule/scan.hpp"

#include "base/text.hpp"

namespace amble::scan {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;

std::optional<int> take_digits(std::string_view& text, std::size_t least, std::size_t most) {
    int value = 0;
    std::size_t count = 0;
    for (; count < most && count < text.size() && is_digit(text[count]); ++count) {
        value = (value * 10) + (text[count] - '0');
    }
    text.remove_prefix(count);
    return count >= least ? std::optional(value) : std::nullopt;
}

/// The digits after a point, as part of a second.
std::optional<Duration> take_fraction(std::string_view& text) {
    if (text.empty() || !is_digit(text.front())) {
        return std::nullopt;
    }
    Duration fraction{};
    for (Duration unit = 100ms; !text.empty() && is_digit(text.front()); unit /= 10) {
        fraction += unit * (text.front() - '0');
        text.remove_prefix(1);
    }
    return fraction;
}

/// "30", "30:15" or "30:15.250".
std::optional<Duration> take_past_the_hour(std::string_view& text) {
    const auto minute = take_digits(text, 2, 2);
    const auto second = take_word(text, ":") ? take_digits(text, 2, 2) : 0;
    const auto fraction = take_word(text, ".") ? take_fraction(text) : Duration{};
    if (!minute || !second || !fraction) {
        return std::nullopt;
    }
    // RFC 3339 allows a leap second, which ends a UTC day and so a quarter of an hour anywhere.
    const bool is_leap_second = *second == 60 && *minute % 15 == 14;
    if (*minute > 59 || (*second > 59 && !is_leap_second)) {
        return std::nullopt;
    }
    return minutes(*minute) + seconds(std::min(*second, 59)) + *fraction;
}

/// 0 for "am" and 12 for "pm". The "Am" of "America/Lima" is neither.
std::optional<hours> take_half_of_day(std::string_view& text) {
    std::string_view rest = trim(text);
    const bool morning = take_word(rest, "am");
    if ((!morning && !take_word(rest, "pm")) || (!rest.empty() && !is_space(rest.front()))) {
        return std::nullopt;
    }
    text = rest;
    return morning ? 0h : 12h;
}

}  // namespace

bool take_word(std::string_view& text, std::string_view word) {
    const bool found = starts_with_ignoring_case(text, word);
    text.remove_prefix(found ? word.size() : 0);
    return found;
}

std::optional<std::chrono::local_days> take_date(std::string_view& text) {
    const auto year = take_digits(text, 4, 4);
    const auto month = take_word(text, "-") ? take_digits(text, 1, 2) : std::nullopt;
    const auto day = take_word(text, "-") ? take_digits(text, 1, 2) : std::nullopt;
    if (!year || !month || !day) {
        return std::nullopt;
    }
    const auto date = std::chrono::year(*year) / *month / *day;
    return date.ok() ? std::optional(std::chrono::local_days(date)) : std::nullopt;
}

std::optional<Duration> take_time_of_day(std::string_view& text) {
    const auto hour = take_digits(text, 1, 2);
    const bool has_minutes = take_word(text, ":");
    const auto past = has_minutes ? take_past_the_hour(text) : Duration{};
    if (!hour || !past || (!text.empty() && is_digit(text.front()))) {
        return std::nullopt;
    }
    if (const auto half = take_half_of_day(text)) {
        const bool on_the_dial = *hour >= 1 && *hour <= 12;
        return on_the_dial ? std::optional(*half + hours(*hour % 12) + *past) : std::nullopt;
    }
    return has_minutes && *hour < 24 ? std::optional(hours(*hour) + *past) : std::nullopt;
}

std::optional<minutes> take_utc_offset(std::string_view& text) {
    const bool west = take_word(text, "-");
    if (!west && !take_word(text, "+")) {
        return std::nullopt;
    }
    const auto hour = take_digits(text, 1, 2);
    const auto minute = take_word(text, ":") || !text.empty() ? take_digits(text, 2, 2) : 0;
    if (!hour || !minute || *hour > 23 || *minute > 59) {
        return std::nullopt;
    }
    const minutes offset = hours(*hour) + minutes(*minute);
    return west ? -offset : offset;
}

}  // namespace amble::scan
