#include <csignal>

#include "cluster/read/moved_crawl.hpp"
#include "engine/store/workspace.hpp"

namespace amble::test {
namespace {

using testing::UnorderedElementsAre;

class Migrate : public MovedCrawl {
protected:
    void go_on(const Amble& worker, Arguments flags = {}) const {
        flags.insert(flags.end(), {"--cluster", postgres.url()});
        worker.expect(0, crawl_with(flags));
    }

    void expect_each_page_once() const {
        EXPECT_THAT(site.only_pages(),
                    UnorderedElementsAre("/", "/list", "/old", "/new", "/gone", "/lost",
                                         "/docs/open", "/deep", "/deeper", "/paper.pdf"));
    }

    void forget_cluster() const {
        const auto workspace = Workspace::open_for_job(amble.workspace(), "crawl");
        workspace->set_fact("cluster", std::nullopt);
        workspace->commit();
    }
};

TEST_F(Migrate, WorkersGoOnWhereTheCrawlWasAndCountItsPages) {
    crawl({"--max-pages", "3"});
    const Json verdict = Json::parse(amble.expect(0, {"verify", "--json"}).out);
    EXPECT_THAT(move().err, HasSubstr("3 pages of 1 site"));
    EXPECT_EQ(Json::parse(on_cluster({"verify", "--json"}).out), verdict);
    EXPECT_THAT(amble.expect(2, crawl_with({})).err, HasSubstr("--cluster"));
    EXPECT_THAT(
        elsewhere.expect(2, crawl_with({"--delay", "5ms", "--cluster", postgres.url()})).err,
        HasSubstr("--delay"));

    go_on(elsewhere, {"--max-pages", "3"});
    EXPECT_EQ(site.only_pages().size(), 3);
    go_on(elsewhere, {"--max-pages", "5"});
    EXPECT_EQ(site.only_pages().size(), 5);
    go_on(amble);
    expect_each_page_once();
    EXPECT_EQ(shared_rows("pages").size(), 9);
    EXPECT_EQ(shared_rows("requests").size(), site.hits().size());
    EXPECT_THAT(on_cluster({"verify"}).out, HasSubstr("Every promise was kept"));
}

TEST_F(Migrate, StopsARunningCrawlAndKeepsTheWaitThatItsSiteAskedFor) {
    site.script("/list", {{.status = 429, .headers = {{"Retry-After", "3"}}},
                          page({"/docs/open", "/deep"})});
    const auto running = amble.start(crawl_with({}));
    wait_until([&] { return amble.run({"export", "requests"}).out.contains("\"status\":429"); });
    move();
    EXPECT_EQ(running->wait().status, 0);
    go_on(elsewhere);
    const std::vector<Hit> hits = site.hits();
    const auto refused = std::ranges::find(hits, "/list", &Hit::path);
    EXPECT_GE(std::next(refused)->start - refused->end, 3s);
    EXPECT_EQ(site.hits_to("/deeper").size(), 1);
    EXPECT_EQ(on_cluster({"verify"}).status, 0);
}

TEST_F(Migrate, AfterACrashEverySiteGetsAFullGapAndThePageInFlightIsFetched) {
    Site only({{"/", {.body = "<p>Late", .hold = 60s}}});
    const Arguments command{"crawl", only.url("/"), "--delay", "1500ms"};
    const auto running = amble.start(command);
    wait_until([&] { return !only.hits_to("/").empty(); });
    running->signal(SIGKILL);
    running->wait();
    only.route("/", page());
    only.forget_hits();
    const Time before_move = wall_time();
    move();
    Arguments shared = command;
    shared.insert(shared.end(), {"--cluster", postgres.url()});
    elsewhere.expect(0, shared);
    EXPECT_GE(only.hits().at(0).start - before_move, 1500ms);
    EXPECT_EQ(row_where(shared_rows("pages"), "url", only.url("/"))["status"], 200);
}

TEST_F(Migrate, TheUsersExclusionsBindAWorkerOnAnotherMachine) {
    crawl({"--max-pages", "1"});
    ASSERT_EQ(amble.call({"exclude", site.address()}).status, 0);
    move();
    site.forget_hits();
    elsewhere.run(crawl_with({"--cluster", postgres.url()}));
    EXPECT_THAT(site.paths(), IsEmpty());
    EXPECT_THAT(on_cluster({"why", site.address()}).out, HasSubstr("is excluded"));
}

TEST_F(Migrate, AMoveThatFailsLeavesNothingAndCanBeRunAgain) {
    crawl({"--max-pages", "3"});
    // The move makes the tables, so the fault is planted as they are made.
    postgres.sql(
        "CREATE FUNCTION plant() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN "
        "IF to_regclass('amble.promises') IS NOT NULL AND NOT EXISTS "
        "(SELECT FROM pg_constraint WHERE conname = 'fault') THEN "
        "ALTER TABLE amble.promises ADD CONSTRAINT fault CHECK (false); END IF; END $$;"
        "CREATE EVENT TRIGGER plant ON ddl_command_end WHEN TAG IN ('CREATE INDEX') "
        "EXECUTE FUNCTION plant()");
    EXPECT_THAT(move(3).err, HasSubstr("fault"));
    EXPECT_EQ(
        postgres.number("SELECT (SELECT count(*) FROM amble.job) + count(*) FROM amble.pages"), 0);
    crawl({"--max-pages", "4"});
    postgres.sql("DROP EVENT TRIGGER plant; ALTER TABLE amble.promises DROP CONSTRAINT fault");
    move();
    go_on(amble);
    expect_each_page_once();
}

TEST_F(Migrate, AMoveThatWasCutAfterItsCommitIsFinishedByTheNext) {
    crawl({"--max-pages", "3"});
    move();
    EXPECT_THAT(move().err, HasSubstr("already"));
    forget_cluster();
    EXPECT_THAT(move().err, HasSubstr("Moved"));
    EXPECT_EQ(shared_rows("requests").size(), site.hits().size());
    go_on(amble, {"--max-pages", "4"});

    forget_cluster();
    crawl({"--max-pages", "5"});
    EXPECT_THAT(move(2).err, HasSubstr("at another time"));
}

TEST_F(Migrate, RefusesAnotherJobsDatabaseAndAnAudit) {
    crawl({"--max-pages", "1"});
    move();
    const Amble second;
    second.expect(0, crawl_with({"--max-pages", "1"}));
    EXPECT_THAT(second.expect(2, {"migrate", "--to", postgres.url()}).err,
                HasSubstr("holds another job"));
    second.expect(0, crawl_with({"--max-pages", "2"}));

    postgres.sql("CREATE DATABASE spare");
    EXPECT_THAT(amble.expect(2, {"migrate", "--to", postgres.url("spare")}).err,
                HasSubstr("a worker's workspace"));
    const Amble auditor;
    auditor.run({"audit", site.url("/deeper"), "--no-render", "--delay", "0"});
    EXPECT_THAT(auditor.expect(2, {"migrate", "--to", postgres.url("spare")}).err,
                HasSubstr("amble audit"));
    EXPECT_THAT(amble.expect(2, {"migrate", postgres.url("spare", "amble:hunter2")}).err,
                AllOf(HasSubstr("--to"), Not(HasSubstr("hunter2"))));
}

}  // namespace
}  // namespace amble::test
