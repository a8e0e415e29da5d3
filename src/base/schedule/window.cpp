#include "base/schedule/window.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/schedule/scan.hpp"
#include "base/schedule/weekdays.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

using std::chrono::minutes;

constexpr minutes whole_day = 24h;

/// Word processors make dashes of hyphens, and people write "to".
std::string with_plain_dashes(std::string_view text) {
    std::string plain = collapse_spaces(text);
    for (const std::string_view dash : {"\u2013", "\u2014", "\u2212", " to "}) {
        for (std::size_t at = plain.find(dash); at != std::string::npos; at = plain.find(dash)) {
            plain.replace(at, dash.size(), "-");
        }
    }
    return plain;
}

std::optional<minutes> take_clock_time(std::string_view& text) {
    if (scan::take_word(text, "24:00")) {
        return whole_day;
    }
    // The scanner wants nothing but a space after "pm".
    const std::string_view piece = text.substr(0, text.find_first_of("-,"));
    std::string_view rest = piece;
    const std::optional<Duration> time = scan::take_time_of_day(rest);
    text.remove_prefix(static_cast<std::size_t>(rest.data() - piece.data()));
    if (!time || *time % 1min != 0s) {
        return std::nullopt;
    }
    return std::chrono::floor<minutes>(*time);
}

Result<> take_hours(std::string_view& text, Window::Span& span) {
    const std::optional<minutes> opens = take_clock_time(text);
    text = trim(text);
    const bool has_dash = scan::take_word(text, "-");
    text = trim(text);
    const std::optional<minutes> closes = take_clock_time(text);
    if (!opens || !has_dash || !closes) {
        return bad_input("its hours cannot be read", "write them like 22:00-06:00 or 9am-5pm");
    }
    span.opens = *opens % whole_day;
    if (span.opens == *closes || *opens == *closes) {
        return bad_input("it closes when it opens", "for the whole day, write 00:00-24:00");
    }
    span.closes = *closes < span.opens ? *closes + whole_day : *closes;
    return {};
}

Result<Window::Span> parse_span(std::string_view text, const Zone& local) {
    Window::Span span{.closes = whole_day, .zone = local};
    bool has_hours = false;
    std::vector<std::string_view> zone_words;
    while (!text.empty()) {
        if (text.front() == ' ' || text.front() == ',') {
            text.remove_prefix(1);
        } else if (const auto chosen = take_weekdays(text)) {
            span.days |= *chosen;
        } else if (!is_digit(text.front())) {
            zone_words.push_back(text.substr(0, text.find_first_of(" ,")));
            text.remove_prefix(zone_words.back().size());
        } else if (std::exchange(has_hours, true)) {
            return bad_input("it has more than one stretch of hours", "give --window for each");
        } else if (const Result<> hours = take_hours(text, span); !hours) {
            return std::unexpected(hours.error());
        }
    }
    if (!has_hours && span.days.none()) {
        return bad_input("it names neither hours nor days",
                         R"(write one like "Mon-Fri 22:00-06:00 Europe/Berlin")");
    }
    span.days = span.days.none() ? Weekdays().set() : span.days;
    const std::string zone_name = fmt::to_string(fmt::join(zone_words, " "));
    if (!zone_name.empty() && zone_name != "local" && zone_name != "local time") {
        const Result<Zone> zone = Zone::named(zone_name);
        if (!zone) {
            return std::unexpected(zone.error());
        }
        span.zone = *zone;
    }
    return span;
}

Time next_open_in(const Window::Span& span, Time time) {
    using std::chrono::days;
    const auto today = std::chrono::floor<days>(span.zone.to_local(time));
    // Two weeks, since the clocks may jump over the whole of one week's span.
    for (auto day = today - days(1); day <= today + days(14); day += days(1)) {
        if (!span.days[std::chrono::weekday(day).iso_encoding() - 1]) {
            continue;
        }
        const Time closes = span.zone.to_time(day + span.closes);
        if (closes <= time) {
            continue;
        }
        if (const Time opens = span.zone.to_time(day + span.opens); opens < closes) {
            return std::max(opens, time);
        }
    }
    return Time::max();
}

std::string clock_text(minutes time) {
    const minutes of_day = time > whole_day ? time - whole_day : time;
    return fmt::format("{:02}:{:02}", of_day / 1h, (of_day % 1h).count());
}

}  // namespace

Result<Window> Window::parse(std::string_view text, const Zone& local) {
    const std::string plain = with_plain_dashes(text);
    std::vector<std::string_view> pieces = split(plain, ";");
    if (pieces.empty()) {
        pieces.emplace_back();
    }
    Window window;
    for (const std::string_view piece : pieces) {
        Result<Span> span = parse_span(piece, local);
        if (!span) {
            return std::unexpected(span.error().at(in_quotes(text) + " is not a window"));
        }
        window.spans_.push_back(std::move(*span));
    }
    return window;
}

void Window::add(const Window& other) {
    spans_.insert(spans_.end(), other.spans_.begin(), other.spans_.end());
}

Time Window::next_open(Time time) const {
    Time first = Time::max();
    for (const Span& span : spans_) {
        first = std::min(first, next_open_in(span, time));
    }
    return first;
}

double Window::share_open() const {
    // Spans may overlap and differ in zone, so a week in which no clocks change is sampled.
    const Time start = std::chrono::sys_days(std::chrono::year(2024) / 1 / 8);
    constexpr auto samples = 7 * whole_day.count();
    int open = 0;
    for (minutes minute{}; minute.count() < samples; ++minute) {
        open += is_open(start + minute) ? 1 : 0;
    }
    return open / static_cast<double>(samples);
}

std::string Window::to_string() const {
    std::vector<std::string> pieces;
    pieces.reserve(spans_.size());
    for (const Span& span : spans_) {
        pieces.push_back(
            fmt::format("{}{}-{} {}", span.days.all() ? "" : format_weekdays(span.days) + " ",
                        clock_text(span.opens), clock_text(span.closes), span.zone.name()));
    }
    return fmt::to_string(fmt::join(pieces, "; "));
}

std::string Window::describe() const {
    std::vector<std::string> pieces;
    pieces.reserve(spans_.size());
    for (const Span& span : spans_) {
        const std::string hours =
            span.closes - span.opens == whole_day
                ? "all day"
                : fmt::format("from {} to {}", clock_text(span.opens), clock_text(span.closes));
        pieces.push_back(
            fmt::format("{}, {} ({})", hours, describe_weekdays(span.days), span.zone.name()));
    }
    return fmt::to_string(fmt::join(pieces, ", and "));
}

}  // namespace amble
