// Each rule of the profiles, with its exact figures.

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "engine/gate/profiles.hpp"
#include "engine/gate/simulation.hpp"

namespace amble::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr Policy own_site = profiles::own(profiles::site);

Answer fine(const Url& /*url*/) {
    return {};
}

/// Gives these answers to the first requests for pages, and then `rest`.
Server pages_answer(std::vector<Answer> first, const Answer& rest = {}) {
    return [first = std::move(first), rest, next = std::size_t{0}](const Url& url) mutable {
        if (url.path() == "/robots.txt") {
            return Answer{};
        }
        return next < first.size() ? first[next++] : rest;
    };
}

std::ptrdiff_t most_at_once(const std::vector<Seen>& requests) {
    std::ptrdiff_t most = 0;
    for (const Seen& one : requests) {
        most = std::max(most, std::ranges::count_if(requests, [&](const Seen& other) {
                            return other.start <= one.start && one.start < other.end;
                        }));
    }
    return most;
}

TEST(Gate, RobotsTxtComesFirstAndTakesItsTurn) {
    const History history = simulate({site_with_pages("a", 2)}, fine);
    EXPECT_TRUE(history.requests.at(0).is_robots());
    EXPECT_THAT(gaps(history.requests), ElementsAre(1s, 1s));
}

TEST(Gate, UsesEveryRequestAtOnceThatItMay) {
    EXPECT_EQ(most_at_once(simulate({site_with_pages("a", 40, own_site)}, fine).requests), 16);
}

TEST(Gate, ACrawlDelayCountsInFullAgainWhenThePolicyThatCappedItEnds) {
    Gate gate(1, {});
    const SiteId site = gate.add_site(Pace(profiles::watch, {}, dawn));
    gate.robots_read(site, "http://a.test",
                     robots::Rules::parse("User-agent: *\nCrawl-delay: 90", "Amble", {}), dawn);
    EXPECT_EQ(gate.pace(site).least_gap(), 10s);
    gate.set_policy(site, profiles::site);
    EXPECT_EQ(gate.pace(site).least_gap(), 90s);
}

TEST(Gate, GoingOnWithoutRobotsTxtEndsWithThePolicyThatAllowedIt) {
    constexpr Policy audit = profiles::audit(true);
    Gate gate(1, {});
    const SiteId site = gate.add_site(Pace(audit, {}, dawn));
    gate.robots_unreachable(site, "http://a.test", dawn);
    gate.set_policy(site, profiles::site);
    gate.submit({.site = site, .url = Url::parse("http://a.test/page").value()});
    EXPECT_EQ(std::get<Gate::Refuse>(gate.next(dawn).value()).why,
              Gate::Refusal::robots_unreachable);
}

TEST(Gate, CrawlDelayBeatsAGapOfZeroAndIsCappedWhereThePolicySays) {
    SimulatedSite site = site_with_pages("a", 2, own_site);
    site.robots_txt = "User-agent: *\nCrawl-delay: 90";
    EXPECT_THAT(gaps(simulate({site}, fine).requests), ElementsAre(90s, 90s));
    site.policy = profiles::watch;
    EXPECT_THAT(gaps(simulate({site}, fine).requests), ElementsAre(10s, 10s));
}

TEST(Gate, DisallowedUrlsCostNoWait) {
    SimulatedSite site = site_with_pages("a", 9);
    site.robots_txt = "User-agent: *\nDisallow: /\nAllow: /8";
    const History history = simulate({site}, fine);
    EXPECT_THAT(gaps(history.requests), ElementsAre(1s));
    EXPECT_EQ(history.refused.size(), 8U);
}

TEST(Gate, UnreachableRobotsTxtIsTriedThreeTimesAndMeansNoPages) {
    const Server broken = [](const Url&) { return Answer{.status = 500}; };
    const History history = simulate({site_with_pages("a", 2)}, broken);
    EXPECT_EQ(history.requests.size(), 3U);
    EXPECT_TRUE(std::ranges::all_of(history.requests, &Seen::is_robots));
    EXPECT_EQ(history.refused.at("http://a.test/1"), Gate::Refusal::robots_unreachable);
}

TEST(Gate, AnAuditGoesOnWithoutRobotsTxt) {
    const Server server = [](const Url& url) {
        return Answer{.status = url.path() == "/robots.txt" ? 500 : 200};
    };
    EXPECT_EQ(simulate({site_with_pages("a", 2, profiles::audit(false))}, server).requests.size(),
              5U);
}

TEST(Gate, RobotsTxtIsReadAgainEachDay) {
    const History history = simulate({site_with_pages("a", 5, {.gap = 10h})}, fine);
    std::string kinds;
    for (const Seen& seen : history.requests) {
        kinds += seen.is_robots() ? 'R' : 'p';
    }
    EXPECT_EQ(kinds, "RppRppRp");
}

TEST(Gate, BacksOffByDoublingAndRecoversAfterTwentySuccesses) {
    const Answer busy{.status = 429};
    const auto between =
        gaps(simulate({site_with_pages("a", 50)}, pages_answer({busy, busy})).requests);
    EXPECT_EQ(between.at(1), 2s);
    EXPECT_THAT(std::span(between).subspan(2, 20), Each(4s));
    EXPECT_THAT(std::span(between).subspan(22, 20), Each(2s));
    EXPECT_THAT(std::span(between).subspan(42), Each(1s));
}

TEST(Gate, RetryAfterHoldsInFullOrUpToItsCap) {
    const Answer busy{.status = 503, .retry_after = 10min};
    const auto wait_under = [&](const Policy& policy) {
        return gaps(simulate({site_with_pages("a", 1, policy)}, pages_answer({busy})).requests)
            .at(1);
    };
    EXPECT_EQ(wait_under(profiles::site), 10min);
    EXPECT_EQ(wait_under(profiles::watch), 60s);
    EXPECT_EQ(wait_under(profiles::audit(false)), 30s);
}

TEST(Gate, AnAuditSlowsToTwoFourAndFiveSeconds) {
    const History history = simulate({site_with_pages("a", 1, profiles::audit(true))},
                                     pages_answer({}, {.status = 429}));
    EXPECT_THAT(gaps(history.requests), ElementsAre(0s, 2s, 4s));
    EXPECT_EQ(history.memories.at(0).back_off, 5s);
}

TEST(Gate, RefusalsOfRequestsThatWereOpenTogetherDoubleTheGapOnce) {
    const std::vector<Answer> burst(16, {.status = 429});
    const History history = simulate({site_with_pages("a", 16, own_site)}, pages_answer(burst));
    EXPECT_THAT(gaps({history.requests.begin() + 17, history.requests.end()}), Each(1s));
}

TEST(Gate, InAnAuditEachOfThemCounts) {
    const std::vector<Answer> burst(2, {.status = 429});
    const History history =
        simulate({site_with_pages("a", 2, profiles::audit(false))}, pages_answer(burst));
    EXPECT_EQ(history.memories.at(0).back_off, 4s);
}

TEST(Gate, LeavesASiteThatAsksForTooLongAndRemembersTheWait) {
    SimulatedSite site = site_with_pages("a", 3);
    const History first = simulate({site}, pages_answer({{.status = 429, .retry_after = 2h}}));
    EXPECT_EQ(first.requests.size(), 2U);
    EXPECT_EQ(first.left.at(0), LeaveReason::long_wait);

    site.memory = first.memories.at(0);
    EXPECT_TRUE(simulate({site}, fine).requests.empty());
    site.policy.max_wait = std::nullopt;
    EXPECT_EQ(simulate({site}, fine).requests.at(0).start, first.requests[1].end + 2h);
}

TEST(Gate, TheUsersOwnLongGapIsNoReasonToLeave) {
    EXPECT_EQ(simulate({site_with_pages("a", 2, {.gap = 3h})}, fine).requests.size(), 3U);
}

TEST(Gate, LeavesAfterExactly25FailuresEvenWithManyAtOnce) {
    for (const Policy& policy : {profiles::site, own_site}) {
        const History history =
            simulate({site_with_pages("a", 99, policy)}, pages_answer({}, {.status = 403}));
        EXPECT_EQ(history.requests.size(), 1U + 25);
        EXPECT_EQ(history.left.at(0), LeaveReason::failures);
    }
}

TEST(Gate, MissingPagesAreAnswers) {
    const History history = simulate({site_with_pages("a", 40)}, pages_answer({}, {.status = 404}));
    EXPECT_EQ(history.requests.size(), 41U);
}

TEST(Gate, LeavesAfterFiveBotChecksAndRetriesNone) {
    const History history =
        simulate({site_with_pages("a", 9)}, pages_answer({}, {.status = 503, .bot_check = true}));
    EXPECT_EQ(history.requests.back().url.path(), "/4");
    EXPECT_EQ(history.left.at(0), LeaveReason::bot_checks);
}

std::vector<SimulatedSite> on_one_address(int count) {
    std::vector<SimulatedSite> sites;
    for (int i = 0; i < count; ++i) {
        sites.push_back(site_with_pages("s" + std::to_string(i), 1));
        sites.back().address = 7;
    }
    return sites;
}

TEST(Gate, SitesOnOneAddressShareIt) {
    std::vector<Duration> between = gaps(simulate(on_one_address(8), fine).requests);
    // The last site to begin is left alone, to wait for its own gap.
    EXPECT_GT(between.back(), 250ms);
    between.pop_back();
    EXPECT_THAT(between, Each(250ms));
}

TEST(Gate, AnAddressGetsALaneMoreForEachFiftyDomains) {
    EXPECT_EQ(most_at_once(simulate(on_one_address(49), fine).requests), 1);
    EXPECT_EQ(most_at_once(simulate(on_one_address(120), fine).requests), 3);
    auto sites = on_one_address(120);
    for (SimulatedSite& site : sites) {
        site.policy.most_lanes = 2;
    }
    EXPECT_EQ(most_at_once(simulate(sites, fine).requests), 2);
}

TEST(Gate, ABusySiteDoesNotStarveASlowOneOnItsAddress) {
    std::vector sites{site_with_pages("busy", 2000, own_site), site_with_pages("slow", 1)};
    sites[1].address = sites[0].address;
    const History history = simulate(sites, fine);
    EXPECT_LT(history.of(1).back().start, history.of(0).back().start);
}

TEST(Gate, ARandomGapHasItsFloorAndItsMean) {
    const auto between =
        gaps(simulate({site_with_pages("a", 400, {.gap = 70s, .mean_gap = 180s})}, fine).requests);
    EXPECT_GE(std::ranges::min(between), 70s);
    EXPECT_LT(std::ranges::min(between), 80s);
    EXPECT_NEAR(to_seconds(std::reduce(between.begin(), between.end())) / 400, 180, 9);
}

TEST(Gate, AnHourlyCapOnBytesWaitsForOldResponsesToAge) {
    const Policy capped{.bytes_an_hour = Bytes{2500}};
    const History history = simulate({site_with_pages("a", 4, capped)}, fine);
    EXPECT_EQ(history.requests.at(2).start, history.requests[1].end + 1s);
    EXPECT_EQ(history.requests.at(3).start, dawn + 5min + 1h);
}

TEST(Gate, ARememberedCrawlDelayHoldsBeforeRobotsTxtIsReadAgain) {
    SimulatedSite site = site_with_pages("a", 1);
    site.memory = {.last_end = dawn - 10s, .crawl_delay = 30s};
    EXPECT_EQ(simulate({site}, fine).requests.at(0).start, dawn + 20s);
}

}  // namespace
}  // namespace amble::test
