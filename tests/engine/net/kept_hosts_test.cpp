#include "engine/net/kept_hosts.hpp"

#include <gtest/gtest.h>

#include <string>

namespace amble {
namespace {

/// Asks for each host in turn, and returns the numbers of those that are kept.
std::vector<int> kept_in_a_round(KeptHosts& kept, int hosts, Time now) {
    std::vector<int> numbers;
    for (int number = 0; number < hosts; ++number) {
        if (kept.admit(std::to_string(number) + ".test", now)) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

TEST(KeptHosts, TheSameHostsAreKeptInEachRoundOfTooMany) {
    KeptHosts kept(3);
    for (Time now(1h); now < Time(2h); now += 30s) {
        EXPECT_EQ(kept_in_a_round(kept, 10, now), (std::vector{0, 1, 2}));
    }
}

TEST(KeptHosts, APlaceThatIsNotUsedLapses) {
    KeptHosts kept(1);
    const Time start(1h);
    EXPECT_TRUE(kept.admit("a.test", start));
    EXPECT_FALSE(kept.admit("b.test", start + 59s));
    EXPECT_TRUE(kept.admit("c.test", start + 60s));
}

TEST(KeptHosts, ABusyHostTakesThePlaceOfTheIdlest) {
    KeptHosts kept(2);
    const Time start(1h);
    EXPECT_TRUE(kept.admit("idlest.test", start));
    EXPECT_TRUE(kept.admit("other.test", start + 1s));
    EXPECT_FALSE(kept.admit("busy.test", start + 2s));
    EXPECT_TRUE(kept.admit("busy.test", start + 3s));
    EXPECT_FALSE(kept.admit("idlest.test", start + 4s));
    EXPECT_TRUE(kept.admit("other.test", start + 5s));
}

}  // namespace
}  // namespace amble
