#include <gmock/gmock.h>

#include <random>

#include "base/schedule/window.hpp"
#include "engine/gate/several_jobs.hpp"

namespace amble::test::steered {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Ge;
using testing::Pair;

/// Each request's path, and when it started in whole seconds since dawn, which is midnight in UTC.
std::vector<std::pair<std::string, std::int64_t>> timeline(const std::vector<Seen>& requests) {
    std::vector<std::pair<std::string, std::int64_t>> moments;
    moments.reserve(requests.size());
    for (const Seen& seen : requests) {
        moments.emplace_back(seen.url.path(), (seen.start - dawn) / 1s);
    }
    return moments;
}

std::string order_of_jobs(const History& history) {
    std::string order;
    for (const Seen& seen : history.requests) {
        order += static_cast<char>('a' + seen.site);
    }
    return order;
}

TEST(SteeredGate, SendsNothingWhilePaused) {
    SeveralJobs jobs;
    Gate& gate = jobs.add("a.test", 2).gate;
    jobs.at(1500ms, [&] { gate.set_paused(true, jobs.now()); });
    jobs.at(60s, [&] { gate.set_paused(false, jobs.now()); });
    EXPECT_THAT(timeline(jobs.run().requests),
                ElementsAre(Pair("/robots.txt", 0), Pair("/", 1), Pair("/1", 60)));
}

TEST(SteeredGate, ReadsRulesAgainThatExpiredUnusedInAPause) {
    SeveralJobs jobs;
    Gate& gate = jobs.add("a.test", 1).gate;
    jobs.at(500ms, [&] { gate.set_paused(true, jobs.now()); });
    jobs.at(100'000s, [&] { gate.set_paused(false, jobs.now()); });
    EXPECT_THAT(
        timeline(jobs.run().requests),
        ElementsAre(Pair("/robots.txt", 0), Pair("/robots.txt", 100'000), Pair("/", 100'001)));
}

TEST(SteeredGate, SlowingLengthensTheGapThatIsUnderWayAndCanBeLifted) {
    SeveralJobs jobs;
    Gate& gate = jobs.add("a.test", 3).gate;
    jobs.at(500ms, [&] { gate.slow({}, 30s); });
    jobs.at(40s, [&] { gate.slow({}, 1ms); });
    EXPECT_THAT(timeline(jobs.run().requests),
                ElementsAre(Pair("/robots.txt", 0), Pair("/", 30), Pair("/1", 40), Pair("/2", 41)));
}

TEST(SteeredGate, KeepsToItsWindowWithFreshRules) {
    // Dawn is a Friday. The page's turn comes after the window has closed.
    const Window window = or_throw(Window::parse("Fri 01:00-01:01; Mon 00:00-01:00", Zone()));
    SeveralJobs jobs;
    jobs.add("a.test", 1, {.gap = 90s, .window = &window});
    EXPECT_THAT(timeline(jobs.run().requests),
                ElementsAre(Pair("/robots.txt", 3600), Pair("/robots.txt", 3 * 86'400),
                            Pair("/", (3 * 86'400) + 90)));
}

TEST(SteeredGate, AnExclusionCatchesARequestThatIsWaitingAlready) {
    SeveralJobs jobs;
    jobs.add("www.a.test", 2);
    jobs.at(1500ms, [&] { jobs.exclusions.add({"a.test"}); });
    const History history = jobs.run();
    EXPECT_THAT(timeline(history.requests), ElementsAre(Pair("/robots.txt", 0), Pair("/", 1)));
    EXPECT_THAT(history.left, ElementsAre(Pair(0, LeaveReason::excluded)));
    EXPECT_THAT(history.refused,
                ElementsAre(Pair("http://www.a.test/1", Gate::Refusal::site_left)));
}

TEST(SteeredGate, APartOfASiteIsRefusedWithoutLeavingIt) {
    SeveralJobs jobs;
    jobs.exclusions.add({"a.test", true});
    jobs.exclusions.add({"blog.b.test"});
    jobs.add("a.test", 2);
    jobs.add("blog.b.test", 1, {.unit = SiteUnit::registrable_domain});
    const History history = jobs.run();
    EXPECT_THAT(timeline(history.requests), ElementsAre(Pair("/robots.txt", 0), Pair("/", 1)));
    EXPECT_TRUE(history.left.empty());
    EXPECT_THAT(history.refused, ElementsAre(Pair("http://a.test/1", Gate::Refusal::excluded),
                                             Pair("http://blog.b.test/", Gate::Refusal::excluded)));
}

TEST(SharedPace, JobsOnOneSiteTakeTurnsAndKeepTheGap) {
    SeveralJobs jobs;
    for (int i = 0; i < 3; ++i) {
        jobs.add("a.test", 3);
    }
    const History history = jobs.run();
    EXPECT_THAT(gaps(history.requests), Each(Ge(1s)));
    const std::string order = order_of_jobs(history);
    ASSERT_EQ(order.size(), 12U);
    for (std::size_t round = 0; round < order.size(); round += 3) {
        EXPECT_TRUE(std::ranges::is_permutation(order.substr(round, 3), std::string("abc")))
            << order;
    }
}

TEST(SharedPace, JobsShareADomainOnlyIfOnePacesByIt) {
    const auto last_start = [](SiteUnit unit) {
        SeveralJobs jobs;
        jobs.add("www.a.test", 1);
        jobs.add("blog.a.test", 1, {.unit = unit});
        return timeline(jobs.run().requests).back().second;
    };
    EXPECT_EQ(last_start(SiteUnit::host), 1);
    EXPECT_EQ(last_start(SiteUnit::registrable_domain), 3);
}

TEST(SharedPace, AFarSlowerJobWaitsForTheFasterToLeave) {
    SeveralJobs jobs;
    jobs.add("a.test", 4);
    jobs.add("a.test", 1, {.unit = SiteUnit::registrable_domain, .gap = 70s});
    const History history = jobs.run();
    EXPECT_EQ(order_of_jobs(history), "aaaaabb");
    EXPECT_THAT(gaps(history.requests), ElementsAre(1s, 1s, 1s, 1s, 70s, 70s));
}

TEST(SharedPace, ARetryAfterBindsTheOtherJobsToo) {
    const auto after_a_refusal = [](Duration wait) {
        SeveralJobs jobs;
        jobs.add("a.test", 1);
        jobs.add("a.test", 1);
        bool is_first = true;
        return jobs.run([&](const Url&) {
            return std::exchange(is_first, false) ? Answer{.status = 429, .retry_after = wait}
                                                  : Answer();
        });
    };
    EXPECT_EQ(gaps(after_a_refusal(10min).requests).at(0), 10min);
    const History history = after_a_refusal(2h);
    EXPECT_EQ(history.requests.size(), 1U);
    EXPECT_EQ(history.left.at(1), LeaveReason::long_wait);
}

TEST(SharedPace, AJobThatDiesOrFreezesInMidRequestHoldsNobodyForLong) {
    const auto first_start = [](bool SeveralJobs::Job::* fate) {
        SeveralJobs jobs;
        SeveralJobs::Job& first = jobs.add("a.test", 1);
        jobs.add("a.test", 1);
        jobs.at(5ms, [&] { first.*fate = true; });
        return timeline(jobs.run().of(1)).at(0).second;
    };
    EXPECT_EQ(first_start(&SeveralJobs::Job::is_dead), 2) << "noticed after 1 s, and then a gap";
    EXPECT_EQ(first_start(&SeveralJobs::Job::is_frozen), 22) << "its timeout, 1 s and a gap";
}

/// Each request keeps its own job's pace against the requests of all jobs, and all jobs finish.
TEST(SharedPace, HoldsForRandomJobs) {
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        std::mt19937 random(seed);
        const auto below = [&](std::uint32_t limit) { return static_cast<int>(random() % limit); };
        SeveralJobs jobs;
        std::vector<Policy> policies(static_cast<std::size_t>(2 + below(4)));
        for (Policy& policy : policies) {
            policy = {.unit = below(3) == 0 ? SiteUnit::registrable_domain : SiteUnit::host,
                      .gap = std::array<Duration, 4>{0s, 300ms, 1s, 70s}.at(random() % 4),
                      .at_once = 1 + below(3)};
            jobs.add("a.test", 6, policy);
        }
        const History history =
            jobs.run([&](const Url&) { return Answer{.takes = 1ms * (1 + below(900))}; });
        ASSERT_EQ(history.requests.size(), 7 * policies.size()) << seed;
        for (auto seen = history.requests.begin(); seen != history.requests.end(); ++seen) {
            const Policy& policy = policies[seen->site];
            const auto in_the_way = std::count_if(
                history.requests.begin(), seen,
                [&](const Seen& other) { return other.end + policy.gap > seen->start; });
            ASSERT_LT(in_the_way, policy.gap > 0s ? 1 : policy.at_once) << seed;
        }
    }
}

}  // namespace
}  // namespace amble::test::steered
