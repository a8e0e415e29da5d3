// Real workers, judged by what the servers saw.

#include <csignal>

#include "engine/control/steered.hpp"
#include "support/postgres/postgres.hpp"

namespace amble::test {
namespace {

/// Each `Amble` is a user of its own, with a workspace.
class SteeredCluster : public testing::Test {
protected:
    SteeredCluster() {
        for (Site& site : sites) {
            make_long(site);
        }
    }

    std::unique_ptr<Process> start(const Amble& user, const std::string& lease = "4s") const {
        Arguments command{"crawl",        "--delay", "50ms", "--cluster",
                          postgres.url(), "--lease", lease,  "--pages-only"};
        for (const Site& site : sites) {
            command.push_back(site.url("/"));
        }
        return user.start(command);
    }
    void start_both() {
        first = start(ann);
        second = start(bob);
        await_workers([](const Json& worker) { return worker["pages"] > 0; }, 2);
    }

    Finished call(Arguments arguments) const {
        arguments.insert(arguments.end(), {"--cluster", postgres.url()});
        return stranger.call(std::move(arguments));
    }
    Finished order(Arguments arguments) const {
        Finished finished = call(std::move(arguments));
        EXPECT_EQ(finished.status, 0) << finished.err;
        return finished;
    }
    Json status() const { return Json::parse(order({"status", "--json"}).out); }
    void await_workers(const std::function<bool(const Json&)>& condition, int count) const {
        wait_until([&] {
            std::this_thread::sleep_for(100ms);
            const Finished asked = call({"status", "--json"});
            return asked.status == 0 &&
                   std::ranges::count_if(Json::parse(asked.out)["workers"], condition) == count;
        });
    }
    void await_state(const std::string& state, int count) const {
        await_workers(
            [&](const Json& worker) {
                return worker["state"] == state &&
                       (state == "running" || worker["open_requests"] == 0);
            },
            count);
    }

    std::size_t hits() const {
        std::size_t count = 0;
        for (const Site& site : sites) {
            count += site.hits().size();
        }
        return count;
    }
    /// What `site` is asked while the others are asked a good deal.
    std::size_t share_of(const Site& site) const {
        await_hits(10);
        const std::size_t before = site.hits().size();
        await_hits(40);
        return site.hits().size() - before;
    }
    void await_hits(std::size_t count) const {
        count += hits();
        wait_until([&] { return hits() >= count; });
    }
    static void await_more(const Site& site, std::size_t count = 3) {
        count += site.hits().size();
        wait_until([&] { return site.hits().size() >= count; });
    }

    Postgres postgres;
    std::array<Site, 4> sites;
    Amble ann;
    Amble bob;
    Amble stranger;
    std::unique_ptr<Process> first;
    std::unique_ptr<Process> second;
};

TEST_F(SteeredCluster, APauseHoldsForLaterWorkersAndAStopDoesNot) {
    start_both();
    EXPECT_EQ(status()["state"], "running");
    EXPECT_THAT(order({"pause"}).err, HasSubstr("2 workers"));
    await_state("paused", 2);
    const std::size_t seen = hits();
    EXPECT_EQ(status()["state"], "paused");
    EXPECT_EQ(status()["requests"], seen);
    EXPECT_THAT(ann.expect(3, {"resume"}).err, HasSubstr("--cluster"));

    order({"stop"});
    EXPECT_EQ(Json::parse(ann.expect(0, {"status", "--json"}).out)["state"], "stopped");
    EXPECT_EQ(first->wait().status, 0);
    EXPECT_EQ(second->wait().status, 0);
    EXPECT_EQ(status()["state"], "stopped");
    EXPECT_EQ(status()["pages"], postgres.number("SELECT count(*) FROM amble.pages"));

    first = start(ann);
    await_state("paused", 1);
    EXPECT_EQ(hits(), seen);
    order({"resume"});
    await_hits(10);
}

TEST_F(SteeredCluster, OneWorkerCanBeSteeredAlone) {
    start_both();
    ann.expect(0, {"pause"});
    await_state("paused", 1);
    await_hits(10);
    EXPECT_EQ(status()["state"], "running");
    EXPECT_THAT(order({"resume"}).err, HasSubstr("is paused by itself"));
    ann.expect(0, {"stop"});
    EXPECT_EQ(first->wait().status, 0);
    await_state("stopped", 1);
    await_hits(10);
}

TEST_F(SteeredCluster, ASkipEndsWithItsShiftAndASlowDownStaysUntilItIsLifted) {
    start_both();
    order({"skip", sites[0].address()});
    order({"slow", sites[1].address(), "400ms"});
    EXPECT_EQ(share_of(sites[0]), 0U);
    EXPECT_EQ(status()["skipped"], Json({sites[0].address()}));
    order({"stop"});

    sites[1].forget_hits();
    first = start(ann);
    await_more(sites[0]);
    await_more(sites[1]);
    EXPECT_GE(shortest_gap(sites[1].hits()), 400ms);
    EXPECT_TRUE(status()["skipped"].empty());
    ann.expect(3, {"slow", sites[1].address(), "none"});
    order({"slow", sites[1].address(), "none"});
    EXPECT_TRUE(Json::parse(ann.expect(0, {"status", "--json"}).out)["slowed"].empty());
}

TEST_F(SteeredCluster, ExclusionsHoldForAllWorkersFromTheFirstRequest) {
    order({"exclude", sites[0].address()});
    order({"exclude", sites[1].address(), "--home-only"});
    first = start(ann);
    await_more(sites[2]);
    await_more(sites[3]);

    bob.call({"exclude", sites[2].address(), "--note", "the owner asked"});
    second = start(bob);
    wait_until([&] { return call({"exclude", "--list"}).out.contains("the owner asked"); });
    order({"resume"});  // It returns once all have what was published before it.
    EXPECT_EQ(share_of(sites[2]), 0U);
    EXPECT_TRUE(sites[0].hits().empty());
    EXPECT_THAT(sites[1].pages(), testing::ElementsAre("/"));

    bob.call({"exclude", sites[2].address(), "--remove"});
    wait_until([&] { return !call({"exclude", "--list"}).out.contains("the owner asked"); });
    order({"stop"});
    EXPECT_GE(postgres.number("SELECT count(DISTINCT worker) FROM amble.restraints "
                              "WHERE kind = 'exclusion' AND text = 'the owner asked'"),
              2);
}

TEST_F(SteeredCluster, AJobWhoseStartsAreAllExcludedSaysSo) {
    for (const Site& site : sites) {
        order({"exclude", site.address()});
    }
    const Finished refused = start(ann)->wait();
    EXPECT_EQ(refused.status, 3);
    EXPECT_THAT(refused.err, HasSubstr("every start site is excluded"));
    EXPECT_EQ(hits(), 0U);
    EXPECT_EQ(postgres.number("SELECT count(*) FROM amble.live_workers"), 0);
}

TEST_F(SteeredCluster, AWorkerThatWasLostObeysWhatItMissedBeforeItSends) {
    start_both();
    first->signal(SIGSTOP);
    await_state("lost", 1);
    order({"pause"});
    await_state("paused", 1);
    const std::size_t seen = hits();
    first->signal(SIGCONT);
    await_state("paused", 2);
    // A freeze just before a write lets that request out late.
    EXPECT_LE(hits(), seen + sites.size());
    const std::size_t later = hits();
    std::this_thread::sleep_for(500ms);
    EXPECT_EQ(hits(), later);
}

TEST_F(SteeredCluster, OrdersReachTheWorkersAfterTheDatabaseWasAway) {
    start_both();
    postgres.stop();
    postgres.start();
    await_state("running", 2);
    order({"stop"});
    EXPECT_EQ(first->wait().status, 0);
    EXPECT_EQ(second->wait().status, 0);
}

TEST_F(SteeredCluster, DaemonsTakeOrdersBetweenVisits) {
    make_long(sites[0], 3);
    const Arguments command{"watch", sites[0].url("/"), "--delay",     "0", "--daemon", "--every",
                            "1h",    "--cluster",       postgres.url()};
    first = ann.start(command);
    await_state("waiting", 1);
    second = bob.start(command);
    await_state("waiting", 2);
    EXPECT_EQ(status()["state"], "waiting");
    EXPECT_EQ(status()["pages"], 3);
    order({"skip", sites[0].address()});
    postgres.sql("SELECT amble.begin_shift(false, false)");
    EXPECT_EQ(status()["skipped"], Json({sites[0].address()}));
    order({"stop"});
    EXPECT_EQ(first->wait().status, 0);
    EXPECT_EQ(second->wait().status, 0);
}

}  // namespace
}  // namespace amble::test
