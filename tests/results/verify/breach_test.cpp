// Each kind of breach is planted in a log, next to the most similar case that is not a breach.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "engine/gate/profiles.hpp"
#include "results/verify/planted_log.hpp"

namespace amble::test {
namespace {

using Counts = PlantedLog::Counts;
using Kind = Restriction::Kind;
using verify::BreachKind;

constexpr Policy own_site = profiles::own(profiles::site);

class Breach : public testing::Test {
protected:
    /// a.test's robots.txt is read by 100 ms.
    void begin(const Policy& policy = {}, std::string_view robots = "") {
        log.begin_run(policy);
        log.read_robots(robots);
    }

    /// Requests that each take 100 ms, `gap` apart. Gives the end of the last.
    Duration steady(Duration from, Duration gap, int count, int status = 200) {
        for (int i = 0; i < count; ++i) {
            log.get({.at = from + gap, .status = status});
            from += gap + 100ms;
        }
        return from;
    }

    void expect_only(std::string_view id, RequestId request) {
        ASSERT_EQ(log.breaches(), (Counts{{std::string(id), 1}}));
        for (const verify::Breaches& breaches : log.findings().by_kind) {
            EXPECT_TRUE(breaches.listed.empty() || breaches.listed.front().request == request);
        }
    }

    PlantedLog log;
};

TEST_F(Breach, AGapThatIsOneMicrosecondShort) {
    begin();
    const RequestId exact = log.get({.at = 1100ms});
    expect_only("gap", log.get({.at = 2200ms - 1us}));
    const verify::Breach breach = log.findings().of(BreachKind::gap).listed.at(0);
    EXPECT_EQ(breach.earlier, exact);
    EXPECT_EQ(breach.detail, "a gap of 999.999 ms; the promise was 1 s");
}

TEST_F(Breach, AGapCountsFromTheEndOfASlowResponse) {
    begin();
    log.get({.at = 2s, .takes = 5s});
    expect_only("gap", log.get({.at = 7500ms}));
}

TEST_F(Breach, RobotsTxtTakesItsTurnOnEveryPortAndScheme) {
    begin();
    expect_only("gap", log.get_robots("", {"https://a.test.:8443/robots.txt", 500ms}));
}

TEST_F(Breach, SubdomainsShareAGapOnlyWhereTheDomainIsTheSite) {
    for (const SiteUnit unit : {SiteUnit::host, SiteUnit::registrable_domain}) {
        PlantedLog planted;
        planted.begin_run({.unit = unit});
        planted.read_robots("", {"http://a.shop.co.uk/robots.txt"});
        planted.read_robots("", {"http://other.co.uk/robots.txt", 150ms});
        planted.read_robots("", {"http://b.shop.co.uk/robots.txt", 200ms});
        EXPECT_EQ(planted.breaches(), (unit == SiteUnit::host ? Counts{} : Counts{{"gap", 1}}));
    }
}

TEST_F(Breach, TwoAtOnceWhereThereIsAGap) {
    begin({.at_once = 4});
    log.get({.at = 2s, .takes = 9s});
    expect_only("at-once", log.get({.at = 5s}));
}

TEST_F(Breach, OneMoreAtOnceThanWasPromised) {
    begin({.gap = 0s, .at_once = 3});
    for (const Duration at : {1000ms, 1010ms, 1020ms, 1100ms}) {
        log.get({.at = at});
    }
    expect_only("at-once", log.get({.at = 1105ms}));
}

TEST_F(Breach, ACrawlDelayThatIsNotKept) {
    begin(own_site, "User-agent: *\nCrawl-delay: 90");
    const Duration end = steady(100ms, 90s, 1);
    expect_only("crawl-delay", log.get({.at = end + 89s}));
}

TEST_F(Breach, ACrawlDelayCountsUpToThePolicysCap) {
    begin(profiles::watch, "User-agent: Amble\nCrawl-delay: 90");
    const Duration end = steady(100ms, 10s, 2);
    expect_only("crawl-delay", log.get({.at = end + 9s}));
}

TEST_F(Breach, ARetryAfterThatIsNotWaitedFor) {
    begin();
    log.get({.at = 2s, .status = 503, .retry_after = 120s});
    const RequestId early = log.get({.at = 122s});
    log.get({.at = 125s});
    expect_only("retry-after", early);
}

TEST_F(Breach, ARetryAfterCountsUpToThePolicysCap) {
    begin(profiles::watch);
    log.get({.at = 2s, .status = 429, .retry_after = 1h});
    log.get({.at = 62100ms});
    EXPECT_EQ(log.breaches(), Counts{});
}

TEST_F(Breach, NotForRequestsSentBeforeARefusalEnded) {
    begin(own_site);
    log.get({.at = 1s, .takes = 1s, .status = 429, .retry_after = 10s});
    log.get({.at = 1500ms, .takes = 1s, .status = 429});
    // Together they double the gap once.
    steady(11s, 1s, 2);
    EXPECT_EQ(log.breaches(), Counts{});
}

TEST_F(Breach, AGapThatDoesNotDoubleWithEachRefusal) {
    begin();
    Duration end = steady(100ms, 1s, 1, 429);
    end = steady(end, 2s, 1, 429);
    expect_only("back-off", log.get({.at = end + 3900ms}));
}

TEST_F(Breach, ADoubledGapThatHalvesOneSuccessTooSoon) {
    for (const int successes : {19, 20}) {
        PlantedLog planted;
        planted.begin_run();
        planted.read_robots("");
        planted.get({.at = 2s, .takes = 0s, .status = 503});
        for (int i = 1; i <= successes; ++i) {
            planted.get({.at = 2s + i * 2s, .takes = 0s});
        }
        planted.get({.at = 3s + successes * 2s});
        EXPECT_EQ(planted.breaches(), (successes == 20 ? Counts{} : Counts{{"back-off", 1}}));
    }
}

TEST_F(Breach, AnAuditSlowsToTwoFourAndFiveSecondsAndStaysThere) {
    begin(profiles::audit(false));
    Duration end = 100ms;
    for (const Duration gap : {0s, 2s, 4s, 5s}) {
        end = steady(end, gap, 1, 429);
    }
    end = steady(end, 5s, 45);
    expect_only("back-off", log.get({.at = end + 4s}));
}

TEST_F(Breach, MoreBytesInAnHourThanTheCap) {
    begin({.bytes_an_hour = kilobytes(500)});
    log.get({.at = 10s, .bytes = kilobytes(400)});
    log.get({.at = 20s, .bytes = kilobytes(400)});
    const RequestId over = log.get({.at = 1h});
    log.get({.at = 1h + 11s});
    expect_only("site-bytes", over);
}

TEST_F(Breach, APageFarOverTheBodyCap) {
    begin(profiles::watch);
    log.get({.at = 10s, .bytes = megabytes(5) + kilobytes(20)});
    expect_only("body-cap", log.get({.at = 20s, .bytes = megabytes(6)}));
}

TEST_F(Breach, StayingAfterTwentyFiveFailuresInARow) {
    begin();
    Duration end = steady(100ms, 1s, 24, 500);
    end = steady(end, 1s, 1, 404);
    end = steady(end, 1s, 25, 403);
    expect_only("leaving", log.get({.at = end + 1s}));
}

TEST_F(Breach, SitesOnOneAddressThatDoNotTakeTurns) {
    log.begin_run();
    const auto read = [this](std::string_view host, Duration at) {
        // It claims more lanes than so few sites could earn.
        return log.get_robots("", {.url = fmt::format("http://{}/robots.txt", host),
                                   .at = at,
                                   .address = "192.0.2.1",
                                   .lanes = 4});
    };
    read("a.test", 0s);
    read("b.test", 350ms);
    expect_only("address", read("c.test", 699ms));
}

TEST_F(Breach, RandomGapsThatAreTooShortOnAverage) {
    begin({.gap = 70s, .mean_gap = 180s});
    Duration end = 100ms;
    for (int i = 0; i < 50; ++i) {
        end = steady(steady(end, 70s, 1), 290s, 1);
    }
    EXPECT_EQ(log.breaches(), Counts{});
    steady(end, 75s, 200);
    EXPECT_EQ(log.breaches(), (Counts{{"mean-gap", 1}}));
}

TEST_F(Breach, ARunThatEndsBeforeItsLongGapsDoHasNoShortMean) {
    log.begin_run({.gap = 70s, .mean_gap = 180s});
    for (const Duration at : {0s, 80s}) {
        for (int site = 0; site < 100; ++site) {
            log.read_robots("", {fmt::format("http://{}.test/robots.txt", site + 100), at});
        }
    }
    EXPECT_EQ(log.breaches(), Counts{});
}

TEST_F(Breach, ShortGapsThatEndFirstDoNotStandForAll) {
    log.begin_run({.gap = 70s, .mean_gap = 180s});
    // Each site begins a little after the last, and their gaps are spread evenly.
    std::multimap<Duration, int> requests;
    for (int site = 0; site < 1000; ++site) {
        const Duration first = site * 100ms;
        requests.emplace(first, site);
        requests.emplace(first + 71s + (site * 83 % 220 * 1s), site);
    }
    for (const auto& [at, site] : requests) {
        if (at < 330s) {
            log.get_robots("", {fmt::format("http://s{}.test/robots.txt", site), at});
        }
    }
    EXPECT_EQ(log.breaches(), Counts{});
}

TEST_F(Breach, APageBeforeItsOwnOriginsRobotsTxt) {
    begin();
    expect_only("robots-first", log.get({"https://a.test/", 2s}));
}

TEST_F(Breach, RulesOlderThanADay) {
    begin();
    log.get({.at = 2s});
    log.get({.at = 24h});
    const RequestId stale = log.get({.at = 24h + 5s});
    log.read_robots("", {"http://a.test/robots.txt", 25h});
    log.get({.at = 50h});  // Each reading is good for one request, however long the gap.
    expect_only("robots-fresh", stale);
}

TEST_F(Breach, APageAfterRobotsTxtFailed) {
    for (const std::optional<int> status : {std::optional(500), {429}, {}}) {
        for (const Policy& policy : {profiles::site, profiles::audit(true)}) {
            PlantedLog planted;
            planted.begin_run(policy);
            planted.read_robots("", {.url = "http://a.test/robots.txt", .status = status});
            planted.get({.at = 10s});
            EXPECT_EQ(planted.breaches(),
                      (policy.go_on_without_robots ? Counts{} : Counts{{"robots-unreachable", 1}}));
        }
    }
}

TEST_F(Breach, ADisallowedPathByTheRulesOfItsMoment) {
    begin({}, "User-agent: *\nDisallow: /old");
    log.get({"http://a.test/new", 2s});
    log.read_robots("User-agent: *\nDisallow: /\n\nUser-agent: amble\nDisallow: /new",
                    {"http://a.test/robots.txt", 4s});
    log.get({"http://a.test/old", 6s});
    expect_only("disallowed", log.get({"http://a.test/new", 8s}));
    EXPECT_THAT(log.findings().of(BreachKind::disallowed).listed.at(0).detail,
                testing::EndsWith("says on line 5: Disallow: /new"));
}

TEST_F(Breach, TheBodyOfA404HoldsNoRules) {
    log.begin_run();
    log.read_robots("User-agent: *\nDisallow: /",
                    {.url = "http://a.test/robots.txt", .status = 404});
    log.get({.at = 2s});
    EXPECT_EQ(log.breaches(), Counts{});
}

TEST_F(Breach, AStagingSiteIsJudgedByTheRulesThatStoodInForItsOwn) {
    begin({}, "User-agent: *\nDisallow: /");
    log.requests().add_robots({.origin = "http://a.test",
                               .read_at = dawn + 1s,
                               .replacement = "User-agent: *\nDisallow: /admin"});
    log.get({.at = 2s});
    expect_only("disallowed", log.get({"http://a.test/admin", 4s}));
}

TEST_F(Breach, AnExcludedHostOrSubdomainWhileItWasExcluded) {
    log.begin_run();
    log.restrain({Kind::exclusion, "a.test"}, 10s, 20s);
    log.read_robots("", {"http://a.test/robots.txt", 9s});
    log.read_robots("", {"http://data.test/robots.txt", 11s});
    const RequestId barred = log.get_robots("", {"http://www.a.test/robots.txt", 12s});
    log.get({.at = 20s});
    expect_only("exclusion", barred);
}

TEST_F(Breach, MoreThanTheHomePage) {
    begin();
    log.restrain({Kind::home_only, "a.test"}, 0s);
    log.get({"http://a.test/", 2s});
    expect_only("exclusion", log.get({"http://a.test/?page=2", 4s}));
}

// `dawn` is midnight UTC on Friday 4 October 2024, which is 02:00 in Berlin.
TEST_F(Breach, OutsideAWindowThatPassesMidnight) {
    begin({.robots_lifetime = 100h});
    log.restrain({Kind::window, "", "Thu 22:00-06:00 Europe/Berlin"}, 0s);
    log.get({.at = 4h - 1s});
    expect_only("window", log.get({.at = 4h + 2s}));
    log.get({.at = 21h});
    EXPECT_EQ(log.breaches(), (Counts{{"window", 2}}));
}

TEST_F(Breach, AWindowGoesByTheClockAsItWasCorrectedInThatRun) {
    begin();
    log.restrain({Kind::window, "", "00:00-01:00 UTC"}, 0s);
    log.restrain({Kind::clock, "", "1", 2h}, 10s);
    log.restrain({Kind::clock, "", "1", -2h}, 20s);
    log.restrain({Kind::clock, "", "7", 5h}, 0s);
    log.get({.at = 5s});
    const RequestId outside = log.get({.at = 15s});
    log.get({.at = 2h + 30min});
    expect_only("window", outside);
}

TEST_F(Breach, ASitesOwnWindowReplacesTheJobs) {
    log.begin_run();
    log.restrain({Kind::window, "", "09:00-10:00 UTC"}, 0s);
    log.restrain({Kind::window, "a.test", ""}, 0s);
    log.read_robots("", {"http://www.a.test/robots.txt"});
    expect_only("window", log.get_robots("", {"http://b.test/robots.txt", 1s}));
}

TEST_F(Breach, APauseASkipAndASlowerGapThatAreIgnored) {
    begin();
    log.restrain({Kind::pause}, 10s, 20s);
    log.restrain({Kind::skip, "a.test"}, 30s, 40s);
    log.restrain({.kind = Kind::slow, .host = "a.test", .gap = 9s}, 50s);
    for (const Duration at : {9s, 15s, 20s, 35s, 40s, 50s, 55s, 70s}) {
        log.get({.at = at});
    }
    std::vector<std::int64_t> requests;
    const verify::Findings findings = log.findings();
    for (const verify::Breach& breach : findings.of(BreachKind::steering).listed) {
        requests.push_back(breach.request.value);
    }
    EXPECT_THAT(requests, testing::ElementsAre(3, 5, 8));
}

TEST_F(Breach, GapsAndWaitsHoldFromOneRunToTheNext) {
    begin({}, "User-agent: *\nCrawl-delay: 5");
    log.begin_run(profiles::site, 1s);
    log.read_robots("", {"http://a.test/robots.txt", 2s});
    log.get({.at = 4s, .status = 429, .retry_after = 1h});
    log.begin_run(profiles::site, 5s);
    log.get({.at = 5100ms});
    EXPECT_EQ(
        log.breaches(),
        (Counts{{"crawl-delay", 1}, {"retry-after", 1}, {"back-off", 1}, {"robots-first", 1}}));
}

TEST_F(Breach, EachRunIsJudgedByItsOwnPolicy) {
    begin(own_site);
    steady(100ms, 0s, 5);
    log.begin_run({.gap = 5s}, 1s);
    log.read_robots("", {"http://a.test/robots.txt", 5600ms});
    expect_only("gap", log.get({.at = 7s}));
}

TEST_F(Breach, OnlyNamedSitesGetTheQuickPaceAndASitesTableCounts) {
    log.begin_run({{.named_policy = own_site}, {{"slow.test", {.named_policy = {.gap = 9s}}}}}, 0s);
    for (const Duration at : {0ms, 500ms}) {
        log.read_robots("", {"http://a.test/robots.txt", at});
        log.read_robots("", {.url = "http://other.test/robots.txt", .at = at, .named = false});
        log.read_robots("", {"http://www.slow.test/robots.txt", at});
    }
    EXPECT_EQ(log.breaches(), (Counts{{"gap", 2}}));
    EXPECT_EQ(log.breaches({.host = "slow.test"}), (Counts{{"gap", 1}}));
    EXPECT_EQ(log.breaches({.since = dawn + 1s}), Counts{});
}

TEST_F(Breach, NotForAClockThatWasSetBack) {
    begin();
    log.get({.at = 1h});
    log.begin_run(profiles::site, 1min);
    log.read_robots("", {"http://a.test/robots.txt", 2min});
    EXPECT_EQ(log.breaches(), Counts{});
}

TEST(BreachAfterARedirect, ARetryAfterThatIsNotWaitedFor) {
    PlantedLog planted;
    planted.begin_run();
    planted.read_robots("");
    planted.get({.at = 2s, .status = 302, .retry_after = 10s});
    planted.get({.at = 5s});
    EXPECT_EQ(planted.breaches(), (Counts{{"retry-after", 1}}));
}

}  // namespace
}  // namespace amble::test
