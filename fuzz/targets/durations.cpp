// The input is a value as a person types it: a duration, a size, a count, a date or a schedule.

#include "base/bytes.hpp"
#include "base/schedule/schedule.hpp"
#include "base/schedule/when.hpp"
#include "base/schedule/window.hpp"
#include "base/time.hpp"
#include "engine/settings/listen_address.hpp"
#include "engine/settings/parsers.hpp"
#include "formats/sitemap/date.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

constexpr Time some_day(24h * 20'000);

/// What is shown to people is rounded, but they can type it back.
void check_quantities(std::string_view text) {
    if (const auto duration = parse_duration(text); is_accepted(duration)) {
        expect(*duration >= 0s && some_day + *duration >= some_day);
        const auto again = parse_duration(format_duration(*duration));
        expect(again && std::chrono::abs(*again - *duration) <= (*duration / 10) + 1ms);
    }
    if (const auto size = parse_bytes(text); is_accepted(size)) {
        const auto again = parse_bytes(format_bytes(*size));
        expect(again.has_value());
        expect(std::max(*again, *size) - std::min(*again, *size) <= Bytes{size->count / 10});
    }
    if (const auto count = parse_count(text); is_accepted(count)) {
        expect(parse_count(std::to_string(*count)) == *count);
    }
    is_accepted(ListenAddress::parse(text));
}

void check_schedules(std::string_view text, const Zone& zone) {
    for (const auto& schedule : {parse_at(text, zone), parse_every(text)}) {
        if (is_accepted(schedule)) {
            expect_printable(describe(*schedule));
            expect(next_due(*schedule, some_day, some_day) > some_day);
        }
    }
    if (const auto window = Window::parse(text, zone); is_accepted(window)) {
        const Time opens = window->next_open(some_day);
        expect(opens >= some_day && opens <= some_day + (24h * 8) && window->is_open(opens));
        expect(window->share_open() > 0 && window->share_open() <= 1);
        expect_printable(window->describe());
        const auto again = Window::parse(window->to_string(), Zone());
        expect(again && again->to_string() == window->to_string());
        expect(again->next_open(some_day) == opens);
    }
}

void check_dates(std::string_view text, const Zone& zone) {
    if (const auto time = parse_when(text, some_day, zone); is_accepted(time)) {
        expect_printable(zone.format(*time));
    }
    const auto time = sitemap::parse_date(text);
    expect(time || !sitemap::is_w3c_date(text));
    if (time) {
        expect(sitemap::parse_date(format_time(*time)) ==
               std::chrono::floor<std::chrono::milliseconds>(*time));
    }
}

}  // namespace

void fuzz_durations(std::string_view input) {
    static const Zone zone = or_throw(Zone::named("Australia/Lord_Howe"));
    check_quantities(input);
    check_schedules(input, zone);
    check_dates(input, zone);
}

}  // namespace amble::fuzz
