#include "formats/sitemap/date.hpp"

#include <algorithm>
#include <array>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace amble::sitemap {
namespace {

namespace chrono = std::chrono;

constexpr auto month_names =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                     "august", "september", "october", "november", "december"});
constexpr auto day_names = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

struct Zone {
    std::string_view name;
    int hours;
};

/// The zones of RFC 822, and a few other unambiguous ones.
constexpr auto zones = std::to_array<Zone>(
    {{"", 0},     {"z", 0},    {"ut", 0},   {"utc", 0},  {"gmt", 0},   {"est", -5}, {"edt", -4},
     {"cst", -6}, {"cdt", -5}, {"mst", -7}, {"mdt", -6}, {"pst", -8},  {"pdt", -7}, {"cet", 1},
     {"cest", 2}, {"eet", 2},  {"eest", 3}, {"jst", 9},  {"aest", 10}, {"aedt", 11}});

/// Parses a date from left to right. Any error sets `failed_`, which is checked at the end.
class DateReader {
public:
    explicit DateReader(std::string_view text) : rest_(text) {}

    std::optional<Time> read() {
        const chrono::year_month_day date = read_date();
        skip_any(" ,Tt_");
        const Duration time = digits_ahead() > 0 ? read_time_of_day() : Duration();
        const Duration offset = read_zone();
        if (failed_ || !rest_.empty() || !date.ok() || date.year() < chrono::year(1)) {
            return std::nullopt;
        }
        return chrono::sys_days(date) + time - offset;
    }

private:
    static chrono::year_month_day date_of(int year, int month, int day) {
        return chrono::year(year) / month / day;
    }

    chrono::year_month_day read_date() {
        if (digits_ahead() == 8) {
            const int year = take_number(4);
            const int month = take_number(2);
            return date_of(year, month, take_number(2));
        }
        return digits_ahead() == 4 ? read_year_first() : read_year_last();
    }

    chrono::year_month_day read_year_first() {
        const int year = take_number(4);
        const int month = skip_one("-/.") ? take_number(2) : 1;
        return date_of(year, month, skip_one("-/.") ? take_number(2) : 1);
    }

    chrono::year_month_day read_year_last() {
        take_name(day_names);
        int month = take_name(month_names);
        require(digits_ahead() <= 2);  // Or "September 2024" would be its 20th day.
        const int day = take_number(2);
        if (month == 0 && skip_one(".") && digits_ahead() > 0) {
            month = take_number(2);
            require(skip_one(".") && digits_ahead() == 4);
        }
        skip_any(" ,-");
        month = month == 0 ? take_name(month_names) : month;
        if (digits_ahead() == 2) {
            const int year = take_number(2);
            return date_of(year + (year < 50 ? 2000 : 1900), month, day);
        }
        require(digits_ahead() == 4);
        return date_of(take_number(4), month, day);
    }

    Duration read_time_of_day() {
        int hour = take_number(2);
        skip_one(":");
        const int minute = take_number(2);
        const int second = skip_one(":") || digits_ahead() == 2 ? take_number(2) : 0;
        const Duration fraction = skip_one(".,") ? read_fraction() : Duration();
        skip_any(" ");
        if (starts_with_ignoring_case(rest_, "am") || starts_with_ignoring_case(rest_, "pm")) {
            hour = (hour % 12) + (to_lower(take_word().front()) == 'p' ? 12 : 0);
        }
        require((hour < 24 || (hour == 24 && minute + second == 0)) && minute < 60 && second <= 60);
        return chrono::hours(hour) + chrono::minutes(minute) + chrono::seconds(second) + fraction;
    }

    Duration read_fraction() {
        Duration fraction{};
        for (Duration unit = 100ms; !rest_.empty() && is_digit(rest_.front()); unit /= 10) {
            fraction += unit * (rest_.front() - '0');
            rest_.remove_prefix(1);
        }
        return fraction;
    }

    /// A name, an offset, or both in either order: "GMT+0100", "+0100 (CET)".
    Duration read_zone() {
        skip_any(" ");
        const std::string_view name = take_word();
        const auto* zone = std::ranges::find_if(
            zones, [name](const Zone& known) { return equals_ignoring_case(known.name, name); });
        require(zone != zones.end());
        const int sign = rest_.starts_with('-') ? -1 : 1;
        if (!skip_one("+-")) {
            return chrono::hours(failed_ ? 0 : zone->hours);
        }
        const int hours = take_number(digits_ahead() == 3 ? 1 : 2);
        const int minutes = skip_one(":") || digits_ahead() > 0 ? take_number(2) : 0;
        require(hours < 24 && minutes < 60);
        skip_any(" (");
        take_word();
        skip_one(")");
        return sign * (chrono::hours(hours) + chrono::minutes(minutes));
    }

    /// Consumes a whole or abbreviated name, and returns its index from 1. 0 if there is none.
    int take_name(std::span<const std::string_view> names) {
        const std::string_view word = next_word();
        const auto name = std::ranges::find_if(names, [word](std::string_view known) {
            return word.size() >= 3 && starts_with_ignoring_case(known, word);
        });
        if (name == names.end()) {
            return 0;
        }
        take_word();
        skip_any(" ,.-");
        return static_cast<int>(name - names.begin()) + 1;
    }

    std::string_view next_word() const {
        return {rest_.begin(), std::ranges::find_if_not(rest_, is_alpha)};
    }

    std::string_view take_word() {
        const std::string_view word = next_word();
        rest_.remove_prefix(word.size());
        return word;
    }

    std::ptrdiff_t digits_ahead() const {
        return std::ranges::find_if_not(rest_, is_digit) - rest_.begin();
    }

    int take_number(std::ptrdiff_t most_digits) {
        require(digits_ahead() > 0);
        int number = 0;
        for (auto left = std::min(most_digits, digits_ahead()); left > 0; --left) {
            number = (number * 10) + (rest_.front() - '0');
            rest_.remove_prefix(1);
        }
        return number;
    }

    bool skip_one(std::string_view characters) {
        const bool found = !rest_.empty() && characters.contains(rest_.front());
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    void skip_any(std::string_view characters) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(characters), rest_.size()));
    }

    void require(bool condition) { failed_ = failed_ || !condition; }

    std::string_view rest_;
    bool failed_ = false;
};

/// Takes what fits `shape` off the front of `text`. A "9" stands for any digit.
bool take_shape(std::string_view& text, std::string_view shape) {
    const bool fits = std::ranges::equal(text.substr(0, shape.size()), shape, {},
                                         [](char c) { return is_digit(c) ? '9' : c; });
    text.remove_prefix(fits ? shape.size() : 0);
    return fits;
}

bool has_w3c_shape(std::string_view text) {
    for (const std::string_view part : {"9999", "-99", "-99"}) {
        if (!take_shape(text, part)) {
            return false;
        }
        if (text.empty()) {
            return true;
        }
    }
    if (!take_shape(text, "T99:99")) {
        return false;
    }
    if (take_shape(text, ":99") && take_shape(text, ".9")) {
        text = {std::ranges::find_if_not(text, is_digit), text.end()};
    }
    return (take_shape(text, "Z") || take_shape(text, "+99:99") || take_shape(text, "-99:99")) &&
           text.empty();
}

}  // namespace

std::optional<Time> parse_date(std::string_view text) {
    text = trim(text);
    if (text.empty()) {
        return std::nullopt;
    }
    // Unix times since 2001 have 10 digits in seconds, and 13 in milliseconds.
    if (text.size() == 10 || text.size() == 13) {
        if (const auto count = parse_unsigned(text)) {
            return Time(static_cast<std::int64_t>(*count) * (text.size() == 10 ? 1000ms : 1ms));
        }
    }
    return DateReader(text).read();
}

bool is_w3c_date(std::string_view text) {
    return has_w3c_shape(text) && parse_date(text).has_value();
}

}  // namespace amble::sitemap
