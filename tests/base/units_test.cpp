#include <gmock/gmock.h>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace amble {
namespace {

TEST(Durations, ReadEveryUnit) {
    EXPECT_EQ(parse_duration("250ms").value(), 250ms);
    EXPECT_EQ(parse_duration("1.5s").value(), 1500ms);
    EXPECT_EQ(parse_duration("5m").value(), 5min);
    EXPECT_EQ(parse_duration(" 3 H ").value(), 3h);
    EXPECT_EQ(parse_duration("7d").value(), 168h);
    EXPECT_EQ(parse_duration("1h30m").value(), 90min);
    EXPECT_EQ(parse_duration("0.25").value(), 250ms);
    EXPECT_EQ(parse_duration("0").value(), 0s);
}

TEST(Durations, RefuseAnythingElse) {
    for (const char* text : {"", "soon", "-1s", "1e3", "inf", "nan", "1,5s", "1.2.3s", "5x", "s",
                             "1h30", "99999999999999999999d"}) {
        EXPECT_FALSE(parse_duration(text)) << text;
    }
    EXPECT_THAT(parse_duration("soon").error().message(), testing::HasSubstr("\"soon\""));
}

TEST(Durations, PrintToTwoUnits) {
    EXPECT_EQ(format_duration(0s), "0 s");
    EXPECT_EQ(format_duration(250ms), "250 ms");
    EXPECT_EQ(format_duration(999'900us), "1 s");
    EXPECT_EQ(format_duration(1500ms), "1.5 s");
    EXPECT_EQ(format_duration(200s), "3 min 20 s");
    EXPECT_EQ(format_duration(2h), "2 h");
    EXPECT_EQ(format_duration(49h), "2 d 1 h");
}

TEST(Times, PrintAsRfc3339) {
    const Time time = Time(1'700'000'000s) + 250'999us;
    EXPECT_EQ(format_time(time), "2023-11-14T22:13:20.250Z");
    EXPECT_EQ(format_time(time, "%Y%m%d%H%M%S"), "20231114221320");
}

TEST(Sizes, ReadDecimalAndBinaryUnits) {
    EXPECT_EQ(parse_bytes("5MB").value().count, 5'000'000U);
    EXPECT_EQ(parse_bytes("512KiB").value().count, 524'288U);
    EXPECT_EQ(parse_bytes("1.5 kb").value().count, 1500U);
    EXPECT_EQ(parse_bytes("77").value().count, 77U);
    for (const char* text : {"", "big", "-5MB", "5MB3", "5 parsecs", "9999999999TB"}) {
        EXPECT_FALSE(parse_bytes(text)) << text;
    }
}

TEST(Sizes, PrintToThreeDigits) {
    EXPECT_EQ(format_bytes(Bytes{512}), "512 B");
    EXPECT_EQ(format_bytes(Bytes{41'340}), "41.3 KB");
    EXPECT_EQ(format_bytes(Bytes{999'999}), "1 MB");
}

TEST(Sizes, MultiplyingStopsAtUnlimited) {
    EXPECT_EQ(megabytes(1) * 10, megabytes(10));
    EXPECT_EQ(Bytes::unlimited() * 10, Bytes::unlimited());
}

}  // namespace
}  // namespace amble
