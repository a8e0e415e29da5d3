// Trouble at the operator's end is waited out and charged to nobody. A site's own still fails.

#include <gmock/gmock.h>

#include "engine/loop/simulation/simulated_run.hpp"
#include "engine/store/host_notes.hpp"

namespace amble::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using Results = std::map<std::string, int>;

Results all_served(int pages) {
    return {{"status 200", pages}};
}

class Outages : public testing::Test {
protected:
    template <class T>
    void between(Duration from, Duration to, T& condition, T value) {
        world.at(from, [&condition, value] { condition = value; });
        world.at(to, [&condition, before = condition] { condition = before; });
    }
    void add_sites(int sites, int pages) {
        for (int site = 0; site < sites; ++site) {
            world.add_site(pages);
        }
    }
    std::string why_it_ends(const SimulatedRun::Flags& flags) {
        try {
            world.run(flags);
        } catch (const Offline& offline) {
            return offline.what();
        }
        return "it was done";
    }
    StringMap<Time> missing_hosts() { return load_missing_hosts(world.workspace().database()); }
    static Duration elapsed() { return VirtualClock::elapsed(); }

    SimulatedRun world;
    Internet& internet = world.internet;
};

TEST_F(Outages, WithoutARouteNothingIsTriedUntilItIsBack) {
    world.add_site(20);
    between(5500ms, 10min, internet.has_routes, false);
    world.run();
    EXPECT_EQ(world.results(), all_served(20));
    EXPECT_LE(internet.tries, 22);
    EXPECT_TRUE(world.was_waiting_for("no route to 127.1.0.1"));
    EXPECT_THAT(world.warnings, ElementsAre(HasSubstr("no route"), HasSubstr("going on")));
}

TEST_F(Outages, SilenceEverywhereIsProbedThinlyAndCostsNoPage) {
    add_sites(10, 20);
    between(5s, 10min, internet.drops_all, true);
    world.run();
    EXPECT_EQ(world.results(), all_served(200));
    EXPECT_LT(internet.tries, 210 + 100);
    EXPECT_LT(elapsed(), 11min);
    EXPECT_TRUE(world.was_waiting_for("nothing answers"));
}

TEST_F(Outages, OneSilentSiteIsExcusedIfTheResolverIsSilentToo) {
    world.add_site(20);
    between(5s, 20min, internet.drops_all, true);
    between(5s, 20min, internet.resolver, Internet::Resolver::is_silent);
    world.run();
    EXPECT_EQ(world.results(), all_served(20));
}

TEST_F(Outages, AResolverThatDeniesEveryNameMakesNoHostMissing) {
    add_sites(3, 2);
    internet.names.erase(world.add_site(1));
    internet.resolver = Internet::Resolver::denies_all;
    world.at(5min, [&] {
        EXPECT_THAT(missing_hosts(), IsEmpty());
        internet.resolver = Internet::Resolver::works;
    });
    world.run();
    EXPECT_EQ(world.results(), (Results{{"status 200", 6}, {"s3.test: no such host", 1}}));
    EXPECT_THAT(missing_hosts(), ElementsAre(testing::Key("s3.test")));
}

TEST_F(Outages, ADenialJustBeforeTheResolverRecoversIsNotBelieved) {
    world.add_site(1);
    internet.resolver = Internet::Resolver::denies_all;
    world.at(1ms, [&] { internet.resolver = Internet::Resolver::works; });
    world.run();
    EXPECT_EQ(world.results(), all_served(1));
}

TEST_F(Outages, ARunThatCannotWaitEndsWithItsWorkUntouched) {
    world.add_site(3);
    internet.resolver = Internet::Resolver::is_silent;
    EXPECT_THAT(why_it_ends({{"max-time", "10s"}}), HasSubstr("reached --max-time"));
    EXPECT_THAT(why_it_ends({{"max-wait", "1m"}}), HasSubstr("reached --max-wait"));
    EXPECT_LT(elapsed(), 80s);
    EXPECT_THAT(world.results(), IsEmpty());
    internet.resolver = Internet::Resolver::works;
    world.run();
    EXPECT_EQ(world.results(), all_served(3));
}

TEST_F(Outages, AnEmbedsHostIsNotWaitedForWhileTheSiteAnswers) {
    world.add_site(3);
    internet.names["far.test"] = {SimulatedRun::address(9)};
    internet.unrouted = {SimulatedRun::address(9)};
    world.embed("http://far.test/a.png");
    world.embed("http://gone.test/a.png");
    world.at(1ms, [&] { internet.resolver = Internet::Resolver::denies_all; });
    world.run();
    EXPECT_THAT(world.results(),
                ElementsAre(Pair(HasSubstr("the resolver does not work"), 1),
                            Pair(HasSubstr("no route"), 1), Pair("status 200", 3)));
    EXPECT_LT(elapsed(), 10s);
    EXPECT_THAT(missing_hosts(), IsEmpty());
}

TEST_F(Outages, ASiteThatIsDownOrMissingFailsAtOnce) {
    world.add_site(2);
    internet.names.erase(world.add_site(2));
    internet.refusing = {SimulatedRun::address(0)};
    world.run();
    EXPECT_THAT(world.results(), ElementsAre(Pair(HasSubstr("could not be read (refused)"), 2),
                                             Pair("s1.test: no such host", 2)));
    EXPECT_EQ(internet.tries, 3);
    EXPECT_LT(elapsed(), 3s);
}

TEST_F(Outages, ALoneSiteThatFallsSilentIsLeftWhateverItsAddresses) {
    const std::vector addresses{SimulatedRun::address(1), SimulatedRun::address(2)};
    world.add_site(50, addresses);
    world.at(3s, [&] { internet.silent = {addresses.begin(), addresses.end()}; });
    world.run();
    EXPECT_THAT(world.warnings, ElementsAre(HasSubstr("25 failed requests in a row")));
    EXPECT_LT(elapsed(), 28 * 21s);
}

TEST_F(Outages, AWitnessShowsThatItIsOnlySomeSitesThatAreDown) {
    add_sites(2, 50);
    world.add_site(1);
    world.at(5s, [&] { internet.silent = {SimulatedRun::address(0), SimulatedRun::address(1)}; });
    world.run();
    EXPECT_THAT(world.warnings, Contains(HasSubstr("25 failed requests in a row")).Times(2));
    const auto is_to_witness = [](const Arrival& one) { return one.url.host() == "s2.test"; };
    EXPECT_EQ(std::ranges::count_if(internet.arrivals, is_to_witness), 3);
}

TEST_F(Outages, DeadAddressesAreTriedOnceEachAndThoseWithoutARouteNever) {
    world.add_site(10,
                   {SimulatedRun::address(1), SimulatedRun::address(2), SimulatedRun::address(3),
                    SimulatedRun::address(4), SimulatedRun::address(5)});
    internet.unrouted = {SimulatedRun::address(1)};
    internet.refusing = {SimulatedRun::address(2), SimulatedRun::address(4)};
    internet.silent = {SimulatedRun::address(3)};
    world.run();
    EXPECT_EQ(world.results(), all_served(10));
    EXPECT_EQ(internet.tries, 3 + 11);
}

TEST_F(Outages, ARequestThatIsTurnedAwayUnreadIsNoTryUnlessItAlwaysIs) {
    world.add_site(2);
    internet.serve = [count = 0](const Url& url) mutable {
        return Served{.is_turned_away = url.path() == "/1" || ++count % 5 != 0};
    };
    world.run();
    EXPECT_EQ(world.results(), (Results{{"status 200", 1}, {"turned away", 1}}));
}

TEST_F(Outages, AThinLineLosesNoPageAndStaysFull) {
    add_sites(300, 2);
    internet.line = kilobytes(1250);
    internet.serve = [](const Url& url) {
        return Served{.size = url.path() == "/robots.txt" ? Bytes{300} : kilobytes(100)};
    };
    world.run({{"timeout", "5s"}});
    EXPECT_EQ(world.results(), all_served(600));
    EXPECT_LT(internet.tries, 900 + 20);
    // The line needs 48 s.
    EXPECT_LT(elapsed(), 56s);
}

TEST_F(Outages, SlowServersAreNotTakenForAThinLine) {
    add_sites(500, 1);
    internet.serve = [](const Url&) { return Served{.thinks = 10s}; };
    world.run();
    EXPECT_EQ(world.results(), all_served(500));
    EXPECT_LT(elapsed(), 32s);
}

}  // namespace
}  // namespace amble::test
