// Many sites at one address.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "engine/gate/simulation.hpp"

namespace amble::test {
namespace {

std::vector<SimulatedSite> crowd_of(int sites, int pages) {
    std::vector<SimulatedSite> crowd;
    for (int site = 0; site < sites; ++site) {
        crowd.push_back(site_with_pages(fmt::format("s{}", site), pages));
        crowd.back().address = 1;
    }
    return crowd;
}

/// The first `count` sites never answer.
Server with_hanging(int count) {
    return [count](const Url& url) {
        const bool hangs = std::stoi(std::string(url.host().substr(1))) < count;
        return hangs ? Answer{.status = std::nullopt, .takes = 20s} : Answer{};
    };
}

Duration last_answer_in(const History& history) {
    Time last = dawn;
    for (const Seen& seen : history.requests) {
        last = seen.answer.status ? std::max(last, seen.end) : last;
    }
    return last - dawn;
}

TEST(CrowdedAddress, PagesDoNotWaitForEveryRobotsTxtAndNewSitesStillBegin) {
    const History history = simulate(crowd_of(2000, 5), with_hanging(0));
    ASSERT_EQ(history.requests.size(), 12'000);
    const auto robots =
        std::count_if(history.requests.begin() + 1000, history.requests.begin() + 2000,
                      std::mem_fn(&Seen::is_robots));
    EXPECT_EQ(robots, 250);
}

TEST(CrowdedAddress, AHangingHostHoldsTheOnlyLaneOnceAndBriefly) {
    const History history = simulate(crowd_of(5, 10), with_hanging(1));
    // The other four have 44 requests, 260 ms apart.
    EXPECT_LT(last_answer_in(history), 5s + 13s);
    std::vector<Duration> tries;
    for (const Seen& seen : history.of(0)) {
        tries.push_back(seen.end - seen.start);
    }
    EXPECT_THAT(tries, testing::ElementsAre(5s, 20s, 20s));
}

TEST(CrowdedAddress, HangingHostsLeaveMostLanesToTheOthers) {
    const History history = simulate(crowd_of(800, 2), with_hanging(64));
    // Their 192 tries of 20 s would take all 16 lanes for 240 s.
    EXPECT_LT(last_answer_in(history), 80s);
    EXPECT_EQ(history.requests.size(), 800 * 3);
}

TEST(CrowdedAddress, AHangingHostIsNotStarvedByASiteThatNeverEnds) {
    const History history = simulate(crowd_of(2, 1000), with_hanging(1));
    EXPECT_LT(history.of(0).at(2).start - dawn, 450s);
}

}  // namespace
}  // namespace amble::test
