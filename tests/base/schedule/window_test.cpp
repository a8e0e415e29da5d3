#include "base/schedule/window.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "base/schedule/when.hpp"

namespace amble::window_test {
namespace {

using testing::HasSubstr;

Time utc(std::string_view text) {
    return or_throw(parse_when(text, {}, Zone()));
}

Window window(std::string_view text) {
    return or_throw(Window::parse(text, Zone()));
}

TEST(Window, IsReadAsPeopleWriteIt) {
    const std::vector<std::pair<std::string, std::string>> spellings = {
        {"22:00-06:00 Europe/Berlin", "22:00-06:00 Europe/Berlin"},
        {"  22:00 \u2013 6:00   europe/berlin ", "22:00-06:00 Europe/Berlin"},
        {"10pm-6am America/New York", "22:00-06:00 America/New_York"},
        {"9 am to 5:30 pm", "09:00-17:30 UTC"},
        {"Mon-Fri 09:00-17:00", "Mon-Fri 09:00-17:00 UTC"},
        {"09:00-17:00 monday to friday UTC", "Mon-Fri 09:00-17:00 UTC"},
        {"09:00-17:00 Asia/Tokyo, weekdays", "Mon-Fri 09:00-17:00 Asia/Tokyo"},
        {"Sat, Sun", "Sat,Sun 00:00-24:00 UTC"},
        {"weekends Singapore", "Sat,Sun 00:00-24:00 Singapore"},
        {"Tues,Thurs,Fridays 20:00-24:00", "Tue,Thu,Fri 20:00-24:00 UTC"},
        {"Fri-Mon 20:00-00:00 -05:00", "Mon,Fri-Sun 20:00-24:00 -05:00"},
        {"daily 00:00-24:00", "00:00-24:00 UTC"},
        {"Mon 01:00-02:00; Sun UTC+2", "Mon 01:00-02:00 UTC; Sun 00:00-24:00 UTC+2"},
    };
    for (const auto& [given, meant] : spellings) {
        EXPECT_EQ(window(given).to_string(), meant);
        EXPECT_EQ(window(meant).to_string(), meant);
    }
}

TEST(Window, ABadOneNamesItsFault) {
    const std::vector<std::pair<std::string, std::string>> faults = {
        {"", "neither hours nor days"},
        {"at night", "neither hours nor days"},
        {"Europe/Berlin", "neither hours nor days"},
        {"22:00", "hours cannot be read"},
        {"22-06", "hours cannot be read"},
        {"25:00-06:00", "hours cannot be read"},
        {"22:60-06:00", "hours cannot be read"},
        {"22:00-24:30", "hours cannot be read"},
        {"22:00:30-23:00", "hours cannot be read"},
        {"06:00-06:00", "closes when it opens"},
        {"01:00-02:00,03:00-04:00", "give --window for each"},
        {"22:00-06:00 Berlin", "did you mean Europe/Berlin?"},
        {"22:00-06:00 Mars/Olympus", "is not a time zone"},
        {"Mon-Fry 22:00-06:00", "\"Mon-Fry\" is not a time zone"},
    };
    for (const auto& [given, fault] : faults) {
        const Result<Window> parsed = Window::parse(given, Zone());
        ASSERT_FALSE(parsed) << given;
        EXPECT_THAT(parsed.error().message(), HasSubstr(fault)) << given;
    }
}

TEST(Window, ANightBelongsToTheDayThatItBeginsOn) {
    const Window nights = window("Mon-Fri 22:00-06:00 Europe/Berlin");
    EXPECT_TRUE(nights.is_open(utc("2026-01-10 04:59:59"))) << "Saturday morning";
    EXPECT_EQ(nights.next_open(utc("2026-01-10 05:00")), utc("2026-01-12 21:00"));
    EXPECT_FALSE(nights.is_open(utc("2026-01-12 02:00"))) << "Monday morning";
    EXPECT_EQ(nights.next_open(utc("2026-07-06 12:00")), utc("2026-07-06 20:00")) << "summer time";
    EXPECT_EQ(nights.describe(), "from 22:00 to 06:00, Monday to Friday (Europe/Berlin)");
    EXPECT_DOUBLE_EQ(nights.share_open(), 40.0 / 168);
}

TEST(Window, HoursThatTheClocksJumpOverAreMissed) {
    EXPECT_EQ(window("Sun 02:10-02:50 Europe/Berlin").next_open(utc("2026-03-23 00:00")),
              utc("2026-04-05 00:10"));
}

TEST(Window, AgreesWithTheClockOnTheWall) {
    using std::chrono::days;
    using std::chrono::minutes;
    std::mt19937 random(1);
    const Zone zone = or_throw(Zone::named("Asia/Kolkata"));
    const std::array names = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
    for (int round = 0; round < 200; ++round) {
        const auto day = random() % 7;
        const auto opens = random() % 1440;
        const auto length = 1 + (random() % 1439);
        const auto closes = (opens + length) % 1440;
        const Window tried = window(fmt::format("{} {}:{:02}-{}:{:02} Asia/Kolkata", names.at(day),
                                                opens / 60, opens % 60, closes / 60, closes % 60));
        for (int probe = 0; probe < 50; ++probe) {
            const Time time = utc("2026-01-01") + minutes(random() % 100'000);
            const LocalTime shifted = zone.to_local(time) - minutes(opens);
            const auto midnight = std::chrono::floor<days>(shifted);
            const auto days_since = (std::chrono::weekday(midnight).c_encoding() + 7 - day) % 7;
            const Duration since_opening = shifted - midnight + days(days_since);
            EXPECT_EQ(tried.next_open(time),
                      since_opening < minutes(length) ? time : time - since_opening + days(7))
                << tried.to_string() << " at " << format_time(time);
        }
    }
}

}  // namespace
}  // namespace amble::window_test
