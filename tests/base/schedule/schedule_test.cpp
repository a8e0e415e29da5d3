#include "base/schedule/schedule.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <random>
#include <set>

#include "base/schedule/when.hpp"

namespace amble {
namespace {

using std::chrono::days;
using testing::ElementsAre;
using testing::HasSubstr;

Time at(std::string_view text) {
    return or_throw(parse_when(text, {}, Zone()));
}

Schedule daily(std::string_view text) {
    return or_throw(parse_at(text, Zone()));
}

/// The starts of the visits after one at `first`, by a daemon that wakes on time.
std::vector<std::string> visits_after(const Schedule& schedule, std::string_view first, int count) {
    std::vector<std::string> starts;
    Time last = at(first);
    for (int i = 0; i < count; ++i) {
        last = next_due(schedule, last, last);
        starts.push_back(format_time(last, "%m-%d %H:%M"));
    }
    return starts;
}

/// Sets TZ for as long as it lives.
// NOLINTBEGIN(concurrency-mt-unsafe): these tests have one thread.
struct ZoneSetting {
    explicit ZoneSetting(const char* value) { setenv("TZ", value, 1); }
    ~ZoneSetting() { unsetenv("TZ"); }
};
// NOLINTEND(concurrency-mt-unsafe)

TEST(ParseAt, ForgivesCaseAndSpelling) {
    EXPECT_EQ(describe(daily("02:30 Australia/Sydney")), "daily at 02:30 Australia/Sydney");
    EXPECT_EQ(describe(daily("  2:30   aUSTRALIA/sydney ")), "daily at 02:30 Australia/Sydney");
    EXPECT_EQ(describe(daily("2:30 america/new york")), "daily at 02:30 America/New_York");
    EXPECT_EQ(describe(daily("2:30 PM America/Lima")), "daily at 14:30 America/Lima");
    EXPECT_EQ(describe(daily("12am")), "daily at 00:00 UTC");
    EXPECT_EQ(describe(daily("23:59:58 utc")), "daily at 23:59:58 UTC");
    EXPECT_EQ(describe(daily("09:00 +05:30")), "daily at 09:00 +05:30");
    EXPECT_EQ(describe(*parse_at("02:30", *Zone::named("Asia/Tokyo"))),
              "daily at 02:30 Asia/Tokyo");
}

TEST(ParseAt, NamesABadTime) {
    for (const char* text : {"", "24:00", "25:00 UTC", "2:60", "2:3", "2:300", "230", "2", "noon",
                             "13pm", "0am", "-1:00", "2:30:60", "2:30:", "1:02:03:04", "UTC"}) {
        const auto schedule = parse_at(text);
        ASSERT_FALSE(schedule) << text;
        EXPECT_EQ(schedule.error().cause, '"' + std::string(text) + "\" is not a time of day");
    }
}

TEST(ParseAt, NamesABadZone) {
    for (const std::string zone : {"Mars/Olympus", "Australia", "../../../etc/localtime", "/",
                                   "/etc/passwd", "zone.tab", "libc:localtime", "+25:00"}) {
        const auto schedule = parse_at("02:30 " + zone);
        ASSERT_FALSE(schedule) << zone;
        EXPECT_EQ(schedule.error().cause, '"' + zone + "\" is not a time zone");
        EXPECT_EQ(schedule.error().kind, Error::Kind::bad_input);
    }
    EXPECT_EQ(parse_at("02:30 sydney").error().remedy, "did you mean Australia/Sydney?");
}

TEST(ParseEvery, NeedsAnIntervalAboveZero) {
    EXPECT_EQ(describe(*parse_every("6h")), "every 6 h");
    EXPECT_THAT(parse_every("0s").error().cause, HasSubstr("\"0s\""));
    EXPECT_THAT(parse_every("often").error().cause, HasSubstr("\"often\""));
}

TEST(LocalZone, FollowsTz) {
    const Time summer = at("2026-01-15T00:00Z");
    for (const char* value :
         {"Australia/Sydney", ":Australia/Sydney", "/usr/share/zoneinfo/Australia/Sydney"}) {
        const ZoneSetting setting(value);
        EXPECT_EQ(Zone::local().name(), "Australia/Sydney");
        EXPECT_EQ(Zone::local().format(summer), "2026-01-15 11:00:00 AEDT");
    }
    const ZoneSetting empty("");
    EXPECT_EQ(Zone::local().format(summer), "2026-01-15 00:00:00 UTC");
}

TEST(LocalZone, TakesRulesSpelledOutInTz) {
    const ZoneSetting setting("AEST-10AEDT,M10.1.0,M4.1.0/3");
    const Schedule schedule = *parse_at("02:30");
    EXPECT_THAT(visits_after(schedule, "2026-10-02T16:30Z", 2),
                ElementsAre("10-03 16:00", "10-04 15:30"));
    EXPECT_THAT(visits_after(schedule, "2026-04-03T15:30Z", 2),
                ElementsAre("04-04 15:30", "04-05 16:30"));
}

TEST(DefaultSchedule, SpreadsSeedsOverEveryMinuteFromOneToFive) {
    std::set<std::chrono::seconds> times;
    for (std::uint64_t seed = 0; seed < 5000; ++seed) {
        times.insert(std::get<DailySchedule>(default_schedule(seed, Zone())).time_of_day);
    }
    EXPECT_EQ(times.size(), 240);
    EXPECT_EQ(*times.begin(), 1h);
    EXPECT_EQ(*times.rbegin(), 4h + 59min);
    EXPECT_EQ(describe(default_schedule(7)), describe(default_schedule(7)));
}

TEST(NextDue, TheFirstVisitIsAtOnce) {
    const Time now = at("2026-01-10 12:00");
    EXPECT_EQ(next_due(daily("02:30"), std::nullopt, now), now);
    EXPECT_EQ(next_due(IntervalSchedule{1h}, std::nullopt, now), now);
}

TEST(NextDue, ARestartNeitherSkipsNorRepeats) {
    const Time last = at("2026-01-10 02:30:00.004");
    EXPECT_EQ(next_due(daily("02:30"), last, last + 1s), at("2026-01-11 02:30"));
    EXPECT_EQ(next_due(daily("02:30"), last, last + 23h), at("2026-01-11 02:30"));
    EXPECT_EQ(next_due(daily("02:30"), last, last + 25h), last + 25h);
}

TEST(NextDue, SeveralMissedVisitsMakeOne) {
    const Time last = at("2026-01-10 02:30");
    const Time woke = at("2026-01-20 09:59");
    EXPECT_EQ(next_due(daily("02:30"), last, woke), woke);
    EXPECT_EQ(next_due(daily("02:30"), woke, woke + 1s), at("2026-01-21 02:30"));
    EXPECT_EQ(next_due(IntervalSchedule{6h}, last, woke), woke);
    EXPECT_EQ(next_due(IntervalSchedule{6h}, woke, woke + 1s), woke + 6h);
}

TEST(NextDue, ASkippedTimeFallsAtTheJump) {
    EXPECT_THAT(visits_after(daily("02:30 Australia/Sydney"), "2026-10-02T16:30Z", 2),
                ElementsAre("10-03 16:00", "10-04 15:30"));
    // Samoa had no 30 December 2011.
    EXPECT_THAT(visits_after(daily("02:30 Pacific/Apia"), "2011-12-29T12:30Z", 2),
                ElementsAre("12-30 10:00", "12-30 12:30"));
}

TEST(NextDue, ARepeatedTimeCountsOnce) {
    const Schedule schedule = daily("02:30 Australia/Sydney");
    EXPECT_THAT(visits_after(schedule, "2026-04-03T15:30Z", 2),
                ElementsAre("04-04 15:30", "04-05 16:30"));
    // Late, when the clocks said 02:10 for the second time.
    EXPECT_THAT(visits_after(schedule, "2026-04-04T16:10Z", 1), ElementsAre("04-05 16:30"));
}

TEST(NextDue, EveryLocalDayHasOneVisitEvenPastTheDatabasesTables) {
    for (const std::string zone : {"Europe/Berlin", "America/Santiago", "America/Havana",
                                   "Australia/Lord_Howe", "Africa/Casablanca"}) {
        for (const char* time : {"00:00 ", "00:30 ", "02:15 ", "23:30 "}) {
            const auto schedule = std::get<DailySchedule>(daily(time + zone));
            const auto day_of = [&](Time start) {
                return std::chrono::floor<days>(schedule.zone.to_local(start));
            };
            Time last = next_due(schedule, at("2037-06-01"), at("2037-06-01"));
            for (int i = 0; i < 800; ++i) {
                const Time next = next_due(schedule, last, last);
                ASSERT_EQ(day_of(next), day_of(last) + days(1)) << zone << format_time(next);
                last = next;
            }
        }
    }
    EXPECT_EQ(Zone::named("Europe/Berlin")->format(at("2050-07-01")), "2050-07-01 02:00:00 CEST");
}

TEST(NextDue, AClockSetBackALittleRepeatsNothing) {
    const Time last = at("2026-01-10 02:30");
    EXPECT_EQ(next_due(daily("02:30"), last, last - 2h), last + 24h);
    EXPECT_EQ(next_due(IntervalSchedule{6h}, last, last - 1h), last + 6h);
}

TEST(NextDue, AClockSetFarBackIsNotWaitedFor) {
    const Time now = at("2026-01-10 12:00");
    EXPECT_EQ(next_due(daily("02:30"), at("2036-01-10"), now), now);
    EXPECT_EQ(next_due(IntervalSchedule{5min}, now + 1h, now), now);
}

TEST(NextDue, LatenessDoesNotPileUp) {
    std::mt19937 random(1);
    for (const Duration interval : std::vector<Duration>{2s, 90500ms, 7min, 1h, 24h}) {
        const Time before = at("2026-01-10 12:34:56.789");
        const Time first = next_due(IntervalSchedule{interval}, before, before);
        EXPECT_GT(first, before + (interval * 99 / 100));
        Time due = first;
        for (int i = 0; i < 1000; ++i) {
            const Time started = due + Duration(random() % 15'000);
            due = next_due(IntervalSchedule{interval}, started, started + (interval / 2));
        }
        EXPECT_EQ(due, first + (1000 * interval));
    }
}

TEST(ParseWhen, ReadsEachForm) {
    const Zone sydney = *Zone::named("Australia/Sydney");
    const Time now(1'769'900'400s);  // 2026-01-31T23:00:00Z, and 10:00 the next day in Sydney.
    for (const auto& [text, expected] : {
             std::pair{"2026-01-05T09:05:00.250Z", "2026-01-05T09:05:00.250Z"},
             {"2026-01-05t09:05:00.123456789z", "2026-01-05T09:05:00.123Z"},
             {"2026-01-05T09:05:00-03:30", "2026-01-05T12:35:00.000Z"},
             {"2026-01-05 09:05 +0100", "2026-01-05T08:05:00.000Z"},
             {"2016-12-31T23:59:60Z", "2016-12-31T23:59:59.000Z"},
             {"2026-01-05 09:05", "2026-01-04T22:05:00.000Z"},
             {"2026-01-05", "2026-01-04T13:00:00.000Z"},
             {"2026-01-05 Turkey", "2026-01-04T21:00:00.000Z"},
             {"3d", "2026-01-28T23:00:00.000Z"},
             {" 3 Days  ago ", "2026-01-28T23:00:00.000Z"},
             {"1 hour 30 min ago", "2026-01-31T21:30:00.000Z"},
             {"a week ago", "2026-01-24T23:00:00.000Z"},
             {"NOW", "2026-01-31T23:00:00.000Z"},
             {"today", "2026-01-31T13:00:00.000Z"},
             {"Yesterday", "2026-01-30T13:00:00.000Z"},
             {"yesterday 6pm UTC", "2026-01-30T18:00:00.000Z"},
         }) {
        const auto time = parse_when(text, now, sydney);
        ASSERT_TRUE(time) << time.error().message();
        EXPECT_EQ(format_time(*time), expected) << text;
    }
}

TEST(ParseWhen, NamesWhatItCannotRead) {
    for (const std::string text :
         {"", "ago", "2026", "2026-02-30", "2026-13-01", "31/01/2026", "2026-01-05T25:00Z",
          "2026-01-05 09:05 Mars", "-3d", "3 moons"}) {
        const auto time = parse_when(text, {});
        ASSERT_FALSE(time) << text;
        EXPECT_THAT(time.error().cause, HasSubstr('"' + text + '"'));
    }
}

}  // namespace
}  // namespace amble
