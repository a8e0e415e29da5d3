// Random faults, and then `verify` must say of the log just what the servers saw.

#include "results/verify/verify.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "engine/loop/simulation/simulated_run.hpp"

namespace amble::test {
namespace {

using verify::BreachKind;
using Starts = std::set<std::pair<Time, std::string>>;

/// Open for the first six minutes of every hour that a run can reach.
constexpr std::string_view six_minutes = "00:00-00:06 UTC; 01:00-01:06 UTC; 02:00-02:06 UTC";
constexpr std::string_view one_minute = "00:00-00:01 UTC; 01:00-01:01 UTC; 02:00-02:01 UTC";

class FaultyWorld : public testing::TestWithParam<std::uint64_t> {
protected:
    int pick(int least, int most) { return std::uniform_int_distribution(least, most)(random); }

    void add_sites() {
        for (int site = 0; site < 12; ++site) {
            // Some share an address, and some have a dead one before it.
            std::vector addresses{SimulatedRun::address(pick(0, 8))};
            if (pick(0, 3) == 0) {
                addresses.insert(addresses.begin(), SimulatedRun::address(100 + site));
                (pick(0, 1) == 0 ? internet.refusing : internet.silent).insert(addresses.front());
            }
            world.add_site(15, addresses);
        }
        internet.serve = [this](const Url& url) {
            if (url.path() == "/robots.txt") {
                return Served{.body = "User-agent: *\nDisallow: /7"};
            }
            const int luck = pick(0, 39);
            return Served{.status = luck < 2 ? 429 : 200,
                          .retry_after = luck == 0 ? std::optional<Duration>(9s) : std::nullopt,
                          .thinks = luck == 2 ? 1min : 1ms * pick(1, 500),
                          .is_turned_away = luck == 3};
        };
    }

    void add_faults() {
        Duration at{};
        for (int fault = 0; fault < 3; ++fault) {
            at += 1s * pick(0, 15);
            world.at(at, [this, kind = pick(0, 2)] {
                internet.has_routes = kind != 0;
                internet.drops_all = kind == 1;
                internet.resolver = Internet::Resolver::denies_all;
            });
            at += 1s * pick(1, 60);
            world.at(at, [this] {
                internet.has_routes = true;
                internet.drops_all = false;
                internet.resolver = Internet::Resolver::works;
            });
        }
        // The clock is set out of the window, and later a little way back.
        world.at(1s * pick(5, 40), [step = 1min * pick(55, 58)] { VirtualClock::correct(step); });
        world.at(1s * pick(100, 400), [] { VirtualClock::correct(-30s); });
    }

    /// Of the requests that broke the promise and reached their server.
    Starts found_by_verify(BreachKind kind, verify::Terms terms) {
        terms.most_listed = 100'000;
        verify::RequestLogReader log(world.workspace());
        const verify::Findings findings = verify::replay(log, terms);
        Starts arrived;
        for (const Arrival& arrival : internet.arrivals) {
            arrived.emplace(arrival.start, arrival.url.href());
        }
        const auto key_of = [&log](RequestId id) {
            const LoggedRequest request = log.request(id);
            return std::pair(request.started_at, request.url);
        };
        Starts found;
        for (const verify::Breach& breach : findings.of(kind).listed) {
            if (arrived.contains(key_of(breach.request)) &&
                (!breach.earlier || arrived.contains(key_of(*breach.earlier)))) {
                found.insert(key_of(breach.request));
            }
        }
        return found;
    }

    /// With the second of grace that `verify` gives.
    Starts arrived_after_minute(Duration minute) const {
        Starts late;
        for (const Arrival& arrival : internet.arrivals) {
            if (arrival.time_of_day.time_since_epoch() % 1h >= minute + 1s) {
                late.emplace(arrival.start, arrival.url.href());
            }
        }
        return late;
    }

    Starts arrived_within(Duration gap, bool counts_retry_after) const {
        Starts early;
        std::map<std::string_view, const Arrival*> latest;
        for (const Arrival& arrival : internet.arrivals) {
            const Arrival* before = std::exchange(latest[arrival.url.host()], &arrival);
            const bool has_asked = before && counts_retry_after && before->served.retry_after &&
                                   before->end - before->start < 5s;
            if (before && arrival.start - before->end < (has_asked ? 9s : gap)) {
                early.emplace(arrival.start, arrival.url.href());
            }
        }
        return early;
    }

    std::mt19937_64 random{GetParam()};
    SimulatedRun world;
    Internet& internet = world.internet;
};

TEST_P(FaultyWorld, VerifyAgreesWithTheServers) {
    add_sites();
    add_faults();
    world.run({{"window", std::string(six_minutes)}, {"delay", "2s"}, {"mean-delay", "4s"}});
    ASSERT_GT(world.results()["status 200"], 160);

    // Every promise was kept, and it says so.
    EXPECT_EQ(arrived_after_minute(6min), Starts{});
    EXPECT_EQ(arrived_within(2s, true), Starts{});
    EXPECT_TRUE(std::ranges::none_of(internet.arrivals,
                                     [](const Arrival& one) { return one.url.path() == "/7"; }));
    verify::RequestLogReader log(world.workspace());
    const verify::Findings findings = verify::replay(log, {});
    EXPECT_EQ(findings.breach_count(), 0) << verify::to_text(findings, log);
    EXPECT_EQ(findings.requests, internet.tries);

    // Stricter ones were not, and it finds the very requests.
    const Starts late = arrived_after_minute(1min);
    EXPECT_EQ(found_by_verify(BreachKind::window, {.windows = {{.kind = Restriction::Kind::window,
                                                                .text = std::string(one_minute)}}}),
              late);
    const Starts early = arrived_within(3s, false);
    const auto lengthen = [](auto& snapshots) { snapshots.general.named_policy.gap = 3s; };
    EXPECT_EQ(found_by_verify(BreachKind::gap, {.amend = lengthen}), early);
    EXPECT_FALSE(early.empty());
}

INSTANTIATE_TEST_SUITE_P(Seeds, FaultyWorld, testing::Range<std::uint64_t>(0, 8));

TEST(CorrectedClock, AWaitOutlastsARunDuringWhichTheClockWasSetAhead) {
    SimulatedRun world;
    world.add_site(1);
    world.internet.serve = [count = 0](const Url&) mutable {
        return ++count == 2 ? Served{.status = 429, .retry_after = 5min} : Served{};
    };
    world.at(5s, [] { VirtualClock::correct(1h); });
    world.run({{"max-time", "10s"}});
    world.run();
    EXPECT_EQ(world.results()["status 200"], 1);
    EXPECT_GT(VirtualClock::elapsed(), 5min);
}

TEST(RandomGaps, OfManySitesInAShortRunAreNoBreach) {
    SimulatedRun world;
    for (int site = 0; site < 600; ++site) {
        world.add_site(10);
    }
    world.run({{"delay", "3.5s"}, {"mean-delay", "9s"}, {"max-time", "25s"}});
    verify::RequestLogReader log(world.workspace());
    EXPECT_EQ(verify::replay(log, {}).breach_count(), 0);
    const auto promise_more = [](auto& snapshots) {
        snapshots.general.named_policy.mean_gap = 11s;
    };
    EXPECT_EQ(verify::replay(log, {.amend = promise_more}).of(BreachKind::mean_gap).count, 1);
}

}  // namespace
}  // namespace amble::test
