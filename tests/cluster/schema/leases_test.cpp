#include <future>

#include "cluster/schema/database.hpp"

namespace amble::cluster {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

using Leases = Database;

std::vector<std::string> numbered_sites(int count) {
    std::vector<std::string> names(static_cast<std::size_t>(count));
    std::ranges::generate(
        names, [number = 0]() mutable { return "s" + std::to_string(number++) + ".test"; });
    return names;
}

TEST_F(Leases, NoSiteOrAddressGoesToTwoWhoClaimAtOnce) {
    one.start(numbered_sites(300));
    postgres.sql(
        "UPDATE amble.sites SET address = abs(id % 100);"
        "INSERT INTO amble.addresses SELECT DISTINCT address FROM amble.sites");
    const auto claim_all = [](Member& member) {
        std::size_t all = 0;
        while (const std::size_t got = member.claim(2)) {
            all += got;
        }
        return all;
    };
    auto firsts = std::async(std::launch::async, claim_all, std::ref(one));
    std::size_t claimed = claim_all(two);
    claimed += firsts.get();
    claimed += claim_all(one);
    claimed += claim_all(two);

    EXPECT_EQ(claimed, 300);
    EXPECT_EQ(count("sites s JOIN amble.addresses a ON a.id = s.address "
                    "WHERE s.holder = a.holder AND fence = 1"),
              300);
}

TEST_F(Leases, AWorkerWhoseLeaseRanOutGetsNothingMore) {
    one.start({"a.test"});
    expire(one);
    EXPECT_EQ(one.claim(), 0);
    EXPECT_THAT(one.ask_permits({1}), IsEmpty());
}

TEST_F(Leases, WorkersTakeTurnsWithAPermit) {
    EXPECT_THAT(one.ask_permits({1}), ElementsAre(1));
    EXPECT_THAT(two.ask_permits({1, 2}), ElementsAre(2));
    EXPECT_EQ(postgres.sql("SELECT recalled FROM amble.standing(1)"), "{1}");

    Batch batch = one.next_batch();
    batch.add("in_permits", 1, true, Time(5s), Time(9s), Duration(2s), Duration(4s), 3, 0);
    one.send(batch);
    EXPECT_THAT(one.ask_permits({1}), IsEmpty());
    EXPECT_THAT(two.ask_permits({1}), ElementsAre(1));
    EXPECT_EQ(
        postgres.sql("SELECT last_end::time, not_before::time, crawl_delay, back_off, failures "
                     "FROM amble.permits WHERE id = 1"),
        "00:00:05|00:00:09|00:00:02|00:00:04|3");
}

TEST_F(Leases, ALostWorkerMayHaveSentUntilItsLeaseEnded) {
    one.ask_permits({1});
    lose(one);
    EXPECT_THAT(two.ask_permits({1}), ElementsAre(1));
    EXPECT_EQ(count("permits, amble.workers WHERE was_lost AND last_end = expires_at"), 1);

    // A Retry-After that it hands in late still binds, but its stale pace does not.
    Batch batch = one.next_batch();
    batch.add("in_permits", 1, true, Time(), wall_time() + 1h, Duration(2s), Duration(), 0, 0);
    one.send(batch);
    EXPECT_EQ(postgres.sql("SELECT holder, not_before > now(), crawl_delay FROM amble.permits"),
              "2|t|00:00:00");
    EXPECT_EQ(postgres.sql("SELECT recalled FROM amble.standing(2)"), "{1}");
}

TEST_F(Leases, TwoWhoWantEachOthersPermitsCanLeaveAtOnce) {
    one.ask_permits({1});
    two.ask_permits({1, 2});
    one.ask_permits({2});
    two.connection.run_script("BEGIN; SELECT FROM amble.permits WHERE holder = 2 FOR UPDATE");
    one.connection.run_script("SET lock_timeout = '10s'");
    one.leave();
    two.leave();
    two.connection.run_script("COMMIT");

    EXPECT_THAT(Member(address, 3).ask_permits({1, 2}), ElementsAre(1, 2));
}

TEST_F(Leases, RoomAddsUpToTheLimitAndALostWorkersComesBack) {
    postgres.sql("UPDATE amble.job SET max_pages = 101");
    one.start({"a.test"});
    one.claim();
    const auto ask_for_all = [](Member& member) {
        for (int round = 0; round < 40; ++round) {
            member.ask_room(1000);
        }
        return member.ask_room(0);
    };
    EXPECT_EQ(one.ask_room(1), 1);
    auto firsts = std::async(std::launch::async, ask_for_all, std::ref(one));
    const int seconds = ask_for_all(two);
    EXPECT_EQ(firsts.get() + seconds, 101);

    lose(one);
    EXPECT_EQ(ask_for_all(two), 101);
    Batch late = one.next_batch();
    one.add_page(late, "a.test", "/");
    one.send(late);
    EXPECT_EQ(count("pages"), 0);
}

}  // namespace
}  // namespace amble::cluster
