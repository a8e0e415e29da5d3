#include "jobs/crawl/traps/calendar.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "jobs/crawl/traps/url_signs.hpp"

namespace amble::traps {
namespace {

constexpr std::chrono::year first_year_of_calendars{1900};

/// The runs of digits in `text`.
std::vector<std::string_view> numbers_in(std::string_view text) {
    std::vector<std::string_view> numbers;
    for (std::size_t at = 0;
         (at = text.find_first_of("0123456789", at)) != std::string_view::npos;) {
        numbers.push_back(text.substr(at, text.find_first_not_of("0123456789", at) - at));
        at += numbers.back().size();
    }
    return numbers;
}

std::optional<std::chrono::year_month> month_of(std::string_view year, std::string_view month) {
    if (year.size() != 4 || month.size() > 2) {
        return std::nullopt;
    }
    const auto found = std::chrono::year(static_cast<int>(*parse_unsigned(year))) /
                       std::chrono::month(static_cast<unsigned>(*parse_unsigned(month)));
    return found.ok() ? std::optional(found) : std::nullopt;
}

struct Date {
    std::chrono::year_month month;
    /// The URL contains a word such as "calendar".
    bool is_in_calendar = false;
};

/// As in "/05/17/spring-fair". A single word may be a view, such as "list".
bool has_title(std::string_view after_date) {
    const std::string_view path = split_once(after_date, '?').first;
    return !path.contains('=') && std::ranges::any_of(split(path, "/"), [](std::string_view name) {
        const std::size_t joint = name.find_last_of("-_");
        return joint != std::string_view::npos &&
               std::ranges::count_if(name.substr(0, joint), is_alpha) > 1;
    });
}

/// If the URL has a word such as "event" or "month", any year and month count. Otherwise two
/// numbers could be anything, so they must be in a clear date format: "2031-11", "2031/05".
std::optional<std::chrono::year_month> month_in(std::string_view target, bool speaks_of_dates) {
    const std::vector<std::string_view> numbers = numbers_in(target);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const std::string_view number = numbers[i];
        const std::string_view next = i + 1 < numbers.size() ? numbers[i + 1] : "";
        std::optional<std::chrono::year_month> month;
        if (next.size() == 2 && next.begin() == number.end() + 1 &&
            (*number.end() == '-' || next.starts_with('0'))) {
            month = month_of(number, next);
        } else if (speaks_of_dates && (number.size() == 6 || number.size() == 8)) {
            month = month_of(number.substr(0, 4), number.substr(4, 2));
        } else if (speaks_of_dates && numbers.size() > 1) {
            month = month_of(number, next.empty() ? numbers[i - 1] : next);
        }
        if (month) {
            return has_title({number.end(), target.end()}) ? std::nullopt : month;
        }
    }
    return std::nullopt;
}

std::optional<Date> date_in(const Url& url) {
    if (std::ranges::count_if(url.target(), is_digit) < 5) {
        return std::nullopt;
    }
    const std::string target = lowercase(url.target());
    const auto is_in_target = [&](std::string_view word) { return target.contains(word); };
    const bool is_named_so = std::ranges::any_of(
        std::array{"calendar", "calendrier", "kalender", "agenda", "/cal/", "/cal?"}, is_in_target);
    const bool speaks_of_dates =
        is_named_so || std::ranges::any_of(std::array{"event", "month", "year", "date", "day",
                                                      "week", "archive", "booking"},
                                           is_in_target);
    const auto month = month_in(target, speaks_of_dates);
    return month ? std::optional(Date{*month, is_named_so}) : std::nullopt;
}

}  // namespace

bool is_dated(const Url& url) {
    return date_in(url).has_value();
}

bool names_an_event(const Url& url) {
    const std::string target = lowercase(url.target());
    const auto date = date_in(url);
    return date && !date->is_in_calendar &&
           std::ranges::any_of(std::array{"event", "concert", "meeting", "lecture", "course",
                                          "programm", "termin", "veranstalt", "evenement"},
                               [&](std::string_view word) { return target.contains(word); });
}

CalendarStep calendar_step(const Url& url, const Url& referrer, Time now) {
    const auto to = date_in(url);
    const auto from = to ? date_in(referrer) : std::nullopt;
    if (!to || !from) {
        return CalendarStep::none;
    }
    const std::chrono::year_month_day today(std::chrono::floor<std::chrono::days>(now));
    const auto this_month = today.year() / today.month();
    if (to->month > this_month) {
        return from->is_in_calendar || from->month > this_month ? CalendarStep::outwards
                                                                : CalendarStep::none;
    }
    if (to->month > from->month || (!to->is_in_calendar && shape_of(url) != shape_of(referrer))) {
        return CalendarStep::none;
    }
    return to->is_in_calendar && to->month.year() < first_year_of_calendars
               ? CalendarStep::outwards
               : CalendarStep::backwards;
}

}  // namespace amble::traps
