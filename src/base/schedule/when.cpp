#include "base/schedule/when.hpp"

#include <fmt/core.h>

#include "base/schedule/scan.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

using std::chrono::days;

std::unexpected<Error> not_a_time(std::string_view text) {
    return bad_input(fmt::format("{} is not a time", in_quotes(text)),
                     R"(write one like 2026-01-31, "2026-01-31 09:05", 3d or yesterday)");
}

/// "3d", "3 days ago", "an hour ago". A bare number is refused: it is more likely a year or a
/// visit's number than seconds.
std::optional<Duration> parse_age(std::string_view text) {
    std::string age = lowercase(collapse_spaces(text));
    if (age.ends_with(" ago")) {
        age.resize(age.rfind(' '));
    }
    if (age.starts_with("a ") || age.starts_with("an ")) {
        age.replace(0, age.find(' '), "1");
    }
    std::erase(age, ' ');
    const Result<Duration> duration = parse_duration(age);
    return duration && is_alpha(age.back()) ? std::optional(*duration) : std::nullopt;
}

/// A day by its date, or by how long before today it is, which depends on the zone.
struct NamedDay {
    std::optional<std::chrono::local_days> date;
    days before_today{};
};

std::optional<NamedDay> take_day(std::string_view& text) {
    if (scan::take_word(text, "today")) {
        return NamedDay{};
    }
    if (scan::take_word(text, "yesterday")) {
        return NamedDay{.before_today = days(1)};
    }
    const auto date = scan::take_date(text);
    return date ? std::optional(NamedDay{.date = date}) : std::nullopt;
}

/// Midnight if no time follows the day.
std::optional<Duration> take_time_after_day(std::string_view& text) {
    text = trim(text);
    if (text.size() > 1 && to_lower(text[0]) == 't' && is_digit(text[1])) {
        text.remove_prefix(1);
    }
    return !text.empty() && is_digit(text.front()) ? scan::take_time_of_day(text) : Duration{};
}

}  // namespace

Result<Time> parse_when(std::string_view text, Time now, const Zone& local) {
    std::string_view rest = trim(text);
    if (equals_ignoring_case(rest, "now")) {
        return now;
    }
    if (const auto age = parse_age(rest)) {
        return now - *age;
    }
    const auto day = take_day(rest);
    const auto time_of_day = day ? take_time_after_day(rest) : std::nullopt;
    if (!time_of_day) {
        return not_a_time(text);
    }
    const Result<Zone> zone = rest.empty() ? local : Zone::named(trim(rest));
    if (!zone) {
        return std::unexpected(zone.error().at(in_quotes(text)));
    }
    const auto today = std::chrono::floor<days>(zone->to_local(now));
    return zone->to_time(day->date.value_or(today - day->before_today) + *time_of_day);
}

}  // namespace amble
