#include "cluster/schema/database.hpp"
#include "engine/store/workspace.hpp"

namespace amble::cluster {
namespace {

using namespace std::string_view_literals;

/// The first worker holds a.test, and has a batch with its home page and a link.
class Batches : public Database {
protected:
    Batches() {
        one.start({"a.test"});
        one.claim();
        batch = one.next_batch();
        one.add_page(batch, "a.test", "/", "First\0\xff"sv);
        batch.add_url(site_key("a.test"), {.depth = 1}, "http://a.test/next", Queuing::first_time);
    }

    std::string titles() const {
        return postgres.sql("SELECT title FROM amble.pages ORDER BY url");
    }

    std::string queue() const {
        return postgres.sql("SELECT url, depth FROM amble.urls ORDER BY number");
    }

    Batch batch;
};

TEST_F(Batches, OneThatIsSentTwiceCountsOnce) {
    one.send(batch);
    one.send(batch);
    two.send(batch);
    EXPECT_EQ(postgres.sql("SELECT title, fetches FROM amble.pages"), "First\uFFFD\uFFFD|1");
    EXPECT_EQ(count("requests"), 1);
    EXPECT_EQ(count("urls"), 1);
    EXPECT_EQ(postgres.number("SELECT sum(pages) FROM amble.workers"), 1);
}

TEST_F(Batches, NeitherALargeOneNorARepeatLeavesRowsForTheNext) {
    for (int number = 0; number < 10'000; ++number) {
        batch.add_url(site_key("b.test"), {}, "http://b.test/" + std::to_string(number),
                      Queuing::elsewhere);
    }
    one.send(batch);
    one.send(one.next_batch());
    one.send(batch);
    Batch next = one.next_batch();
    one.add_page(next, "a.test", "/next");
    next.add_url(site_key("b.test"), {}, "http://b.test/", Queuing::elsewhere);
    one.send(next);
    EXPECT_EQ(count("inbox WHERE url ~ 'b.test'"), 10'001);
    EXPECT_EQ(count("requests"), 2);
}

TEST_F(Batches, AUrlThatIsQueuedAgainKeepsItsPlaceAndTheShorterWay) {
    const SiteKey site = site_key("a.test");
    batch.add_url(site, {.depth = 3}, "http://a.test/far", Queuing::first_time);
    batch.add_url(site, {.depth = 1}, "http://a.test/last", Queuing::first_time);
    batch.add_url(site, {.depth = 2}, "http://a.test/far", Queuing::again);
    batch.add_url(site, {.depth = 2}, "http://a.test/next", Queuing::again);
    one.send(batch);
    EXPECT_EQ(queue(), "http://a.test/next|1\nhttp://a.test/far|2\nhttp://a.test/last|1");
}

TEST_F(Batches, NoUrlIsLostWhenOneIsWronglyTakenForNew) {
    one.send(batch);
    const SiteKey site = site_key("a.test");
    Batch next = one.next_batch();
    one.add_page(next, "a.test", "/other");
    next.add_url(site, {.depth = 2}, "http://a.test/before", Queuing::first_time);
    next.add_url(site, {.depth = 0}, "http://a.test/next", Queuing::first_time);
    next.add_url(site, {.depth = 2}, "http://a.test/after", Queuing::first_time);
    one.send(next);
    EXPECT_EQ(queue(), "http://a.test/next|0\nhttp://a.test/before|2\nhttp://a.test/after|2");
    EXPECT_EQ(count("pages"), 2);
}

TEST_F(Batches, ALateOneIsTakenWhileTheSiteHasHadNoOtherHolder) {
    lose(one);
    one.send(batch);
    EXPECT_EQ(count("pages"), 1);
    EXPECT_EQ(count("sites WHERE holder IS NULL"), 1);
}

TEST_F(Batches, AStaleOneWritesNoPageButKeepsItsRequestsAndLinks) {
    lose(one);
    ASSERT_EQ(two.claim(), 1);
    Batch newer = two.next_batch();
    two.add_page(newer, "a.test", "/", "Second");
    two.send(newer);
    two.leave();

    one.send(batch);
    EXPECT_EQ(titles(), "Second");
    EXPECT_EQ(count("requests"), 2);
    EXPECT_EQ(count("inbox WHERE url = 'http://a.test/next'"), 1);
}

TEST_F(Batches, AfterOneIsLostNoLaterPageCountsAndTheLeaseEnds) {
    Batch later = one.next_batch();
    one.add_page(later, "a.test", "/next");
    one.send(later);
    one.send(later);
    Batch last = one.next_batch();
    one.add_page(last, "a.test", "/last");
    one.send(last);

    EXPECT_EQ(count("pages"), 0);
    EXPECT_EQ(count("requests"), 2);
    EXPECT_EQ(postgres.sql("SELECT id FROM amble.live_workers"), "2");
}

TEST_F(Batches, ALinkToTheSiteOfAnotherIsBroughtToItsNotice) {
    Batch links = two.next_batch();
    links.add_url(site_key("a.test"), {}, "http://a.test/found", Queuing::elsewhere);
    two.send(links);
    const auto noticed = [](Member& member) {
        return member.connection.value<std::vector<SiteKey>>("SELECT amble.take_notices($1)",
                                                             member.id);
    };
    EXPECT_THAT(noticed(two), testing::IsEmpty());
    EXPECT_THAT(noticed(one), testing::ElementsAre(site_key("a.test")));
    EXPECT_THAT(noticed(one), testing::IsEmpty());
}

TEST_F(Batches, AWorkerFrozenBetweenTwoCopiesHoldsNobodyUp) {
    one.connection.run_script("BEGIN");
    for (const auto& [table, rows] : batch.rows) {
        one.connection.copy(table, rows);
    }
    lose(one);
    ASSERT_EQ(two.claim(), 1);
    Batch newer = two.next_batch();
    two.add_page(newer, "a.test", "/", "Second");
    two.send(newer);

    one.connection.run_script("SELECT amble.merge(1, 2, '{in_pages,in_urls}'); COMMIT");
    EXPECT_EQ(titles(), "Second");
}

TEST_F(Batches, AWorkerFrozenInMidCopyLosesItsTransactionWithItsLease) {
    // psql copies from a pipe that stays open and silent.
    const test::Process frozen(
        {"bash", "-c", R"(exec psql "$0" -c "$1" -c "$2" <> <(:))", postgres.url(),
         "SELECT amble.prepare_session()",
         "BEGIN; SET LOCAL application_name = 'amble batch 1'; COPY in_pages FROM STDIN"});
    const auto is_copying = [&] {
        return postgres.number("SELECT count(*) FROM pg_stat_progress_copy") == 1;
    };
    test::wait_until(is_copying);

    one.send(batch);
    EXPECT_TRUE(is_copying());
    lose(one);
    EXPECT_EQ(two.claim(), 1);
    test::wait_until([&] { return !is_copying(); });
}

TEST_F(Batches, WaitInTheWorkspaceInTheirOrder) {
    const test::TempDir folder;
    const auto workspace = Workspace::open_for_job(folder.path() / "w", "crawl");
    Batch later = one.next_batch();
    one.add_page(later, "a.test", "/next", "Next");
    save_unsent(workspace->database(), batch);
    save_unsent(workspace->database(), later);

    while (const auto unsent = first_unsent(workspace->database())) {
        two.send(*unsent);
        forget_unsent(workspace->database(), *unsent);
    }
    EXPECT_EQ(titles(), "First\uFFFD\uFFFD\nNext");
    EXPECT_FALSE(has_unsent(workspace->database(), one.id));
}

}  // namespace
}  // namespace amble::cluster
