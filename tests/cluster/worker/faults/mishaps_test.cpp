// Faults at seeded moments. AMBLE_FAULT_SEED=N draws other moments and victims.

#include <fmt/core.h>

#include <csignal>
#include <random>

#include "cluster/worker/faults/fleet.hpp"
#include "cluster/worker/faults/network.hpp"
#include "cluster/worker/faults/relay.hpp"

namespace amble::test {
namespace {

/// Three workers, each in a network of its own, and twelve sites at eight addresses.
class Mishaps : public Fleet {
protected:
    static constexpr int workers = 3;

    static void SetUpTestSuite() { Network::make_addresses(); }

    Mishaps() {
        job = web.flags();
        database = fmt::format("postgresql://amble@{}/postgres", Network::database_address);
        for (int number = 0; number < workers; ++number) {
            machines.emplace_back().launcher = networks.emplace_back(number).launcher();
        }
        for (Machine& machine : machines) {
            start(machine);
        }
        wait_for("count(DISTINCT workspace) = 3 FROM amble.workers");
    }

    /// Waits until the crawl has gone a little further, and gives a victim.
    std::size_t next_moment() {
        moment_ += 20 + (random_() % 50);
        wait_for_pages(web, moment_);
        std::this_thread::sleep_for(random_() % 100 * 1ms);
        return random_() % workers;
    }
    /// From half a lease, which a worker rides out, to two.
    void let_it_last() { std::this_thread::sleep_for(lease * (5 + (random_() % 16)) / 10); }

    Web web{Web::hosts(12, 8), 10, Network::web_addresses};
    std::deque<Network> networks;

private:
    static unsigned seed() {
        const char* given = secure_getenv("AMBLE_FAULT_SEED");
        return given != nullptr ? static_cast<unsigned>(std::stoul(given)) : 1;
    }

    std::mt19937 random_{seed()};
    std::size_t moment_ = 0;
};

TEST_F(Mishaps, WorkersAreKilledAndSomeComeBack) {
    for (const bool comes_back : {true, true, false}) {
        Machine& victim = machines[next_moment()];
        victim.process.reset();
        if (comes_back) {
            start(victim);
        }
    }
    finish_all();
    expect_all_kept(web);
    expect_polite(web);
}

TEST_F(Mishaps, WorkersFreeze) {
    const Process& first = *machines[next_moment()].process;
    first.signal(SIGSTOP);
    wait_for("bool_or(was_lost) FROM amble.workers");
    first.signal(SIGCONT);

    const Process& second = *machines[next_moment()].process;
    second.signal(SIGSTOP);
    let_it_last();
    second.signal(SIGCONT);

    finish_all();
    expect_all_kept(web);
    EXPECT_LE(web.most_strays(gap), 2);  // One for each freeze.
}

TEST_F(Mishaps, WorkersAreCutOffFromTheDatabaseButNotTheWeb) {
    const Network& first = networks[next_moment()];
    first.cut(Network::Cable::database);
    wait_for("bool_or(was_lost) FROM amble.workers");
    std::this_thread::sleep_for(1s);
    first.mend(Network::Cable::database);

    const Network& second = networks[next_moment()];
    second.cut(Network::Cable::database);
    let_it_last();
    second.mend(Network::Cable::database);

    finish_all();
    expect_all_kept(web);
    expect_polite(web);
}

TEST_F(Mishaps, AWorkerIsCutOffFromEverythingUntilTheOthersAreDone) {
    const std::size_t victim = next_moment();
    networks[victim].cut(Network::Cable::database);
    networks[victim].cut(Network::Cable::web);
    finish(machines[(victim + 1) % workers]);
    finish(machines[(victim + 2) % workers]);
    expect_all_kept(web);

    const std::size_t seen = web.page_hits().size();
    networks[victim].mend(Network::Cable::web);
    networks[victim].mend(Network::Cable::database);
    finish_all();
    EXPECT_EQ(web.page_hits().size(), seen);
    expect_all_kept(web);
    expect_polite(web);
}

TEST_F(Mishaps, TheDatabaseCrashes) {
    next_moment();
    postgres.stop();
    postgres.start();

    next_moment();
    postgres.stop();
    const Time last_lease_ends = wall_time() + lease;
    std::this_thread::sleep_for(lease + 2s);
    // The second is for a server that is slow to take note.
    EXPECT_LT(std::ranges::max(web.page_hits(), {}, &Hit::start).start, last_lease_ends + 1s);
    postgres.start();

    finish_all();
    expect_all_kept(web);
    expect_polite(web);
}

TEST_F(Fleet, AnswersFromTheDatabaseAreLost) {
    Web web(Web::hosts(8, 6), 6);
    std::atomic<bool> have_joined = false;
    std::atomic<int> commits = 0;
    std::mt19937 random(1);
    const Relay relay(5000, postgres.port(), [&](std::string_view piece) {
        return have_joined &&
               (piece.contains("amble.merge(") ? ++commits % 3 == 0 : random() % 60 == 0);
    });
    job = web.flags();
    lease = 30s;
    database = "postgresql://amble@127.0.0.1:5000/postgres";
    start_together(web, 2);
    wait_for("count(*) = 2 FROM amble.workers WHERE last_batch > 1");
    have_joined = true;
    finish_all();

    EXPECT_GE(commits, 3);
    expect_all_kept(web);
    expect_polite(web);
    EXPECT_EQ(web.page_hits().size(), web.urls().size());
    EXPECT_EQ(postgres.number("SELECT count(*) FROM amble.requests WHERE url !~ 'robots.txt'"),
              std::ssize(web.urls()));
}

TEST_F(Fleet, TheAnswerToJoiningIsLost) {
    const Web web(Web::hosts(2, 2), 1);
    std::atomic<int> joinings = 0;
    const Relay relay(5000, postgres.port(), [&](std::string_view piece) {
        return piece.contains(std::string_view("\013COMMIT\0", 8)) && ++joinings == 1;
    });
    job = web.flags();
    lease = 10min;
    database = "postgresql://amble@127.0.0.1:5000/postgres";
    finish(start());

    expect_all_kept(web);
    EXPECT_EQ(postgres.sql("SELECT count(*), count(ended_at) FROM amble.workers"), "2|2");
}

TEST_F(Fleet, RenewalsWaitForTheDiskWhateverTheServersDefault) {
    const Web web(Web::hosts(1, 1), 500);
    job = web.flags();
    postgres.sql("ALTER ROLE amble SET synchronous_commit = off");
    start();
    wait_for("true");
    postgres.sql(
        "CREATE TABLE seen (setting text);"
        "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        "INSERT INTO seen VALUES (current_setting('synchronous_commit')); RETURN NULL; END $$;"
        "CREATE TRIGGER note AFTER UPDATE OF expires_at ON amble.workers FOR EACH ROW "
        "WHEN (new.expires_at > old.expires_at) EXECUTE FUNCTION note()");
    wait_for("count(*) > 0 FROM seen");
    EXPECT_EQ(postgres.sql("SELECT DISTINCT setting FROM seen"), "on");
}

TEST_F(Fleet, AnInterruptWhileTheDatabaseIsAwayKeepsTheResultsForTheNextStart) {
    constexpr std::size_t sites = 4;
    const Web web(Web::hosts(sites, sites), 15);
    job = web.flags();
    lease = 2min;
    Machine& worker = start();
    wait_for_pages(web, 12);
    postgres.stop();
    wait_for_pages(web, web.page_hits().size() + 12);
    worker.process->signal(SIGINT);
    EXPECT_THAT(finish(worker, 130).err, HasSubstr("hands them in at its next start"));

    postgres.start();
    finish(start(worker));
    expect_all_kept(web);
    expect_polite(web);
    // Only requests that were open are made again.
    EXPECT_LE(web.page_hits().size(), web.urls().size() + sites);
}

}  // namespace
}  // namespace amble::test
