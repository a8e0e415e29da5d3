#include <gtest/gtest.h>

#include "engine/gate/pace.hpp"

namespace amble {
namespace {

constexpr Time on_the_hour{std::chrono::days(20'000)};

TEST(HourlyBytes, CountsEachSlotUntilAnHourAfterItsEnd) {
    HourlyBytes spent;
    spent.add(on_the_hour + 1min, Bytes{100});
    spent.add(on_the_hour + 16min, Bytes{20});
    spent.add(on_the_hour + 61min, Bytes{3});
    EXPECT_EQ(spent.below_at(Bytes{124}), Time());
    EXPECT_EQ(spent.below_at(Bytes{123}), on_the_hour + 65min);
    EXPECT_EQ(spent.below_at(Bytes{23}), on_the_hour + 80min);
    EXPECT_EQ(spent.below_at(Bytes{3}), on_the_hour + 125min);
}

TEST(HourlyBytes, KeepsALoneSlotForTwelveMore) {
    for (const auto& [later, sum] : {std::pair{60min, Bytes{101}}, {65min, Bytes{1}}}) {
        HourlyBytes spent;
        spent.add(on_the_hour, Bytes{100});
        spent.add(on_the_hour + later, Bytes{1});
        EXPECT_NE(spent.below_at(sum), Time());
        EXPECT_EQ(spent.below_at(sum + Bytes{1}), Time());
    }
}

TEST(HourlyBytes, NeverCountsAHugeSlotAsLess) {
    const Bytes huge{(std::uint64_t{1} << 36) + 1};
    HourlyBytes spent;
    spent.add(on_the_hour, huge);
    spent.add(on_the_hour + 5min, Bytes{});
    EXPECT_EQ(spent.below_at(huge), on_the_hour + 65min);
    EXPECT_EQ(spent.below_at(huge + kilobytes(10)), Time());
}

}  // namespace
}  // namespace amble
