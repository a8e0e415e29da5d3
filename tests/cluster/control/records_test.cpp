// The commands, on a database whose workers are only rows.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "cluster/control/exclusions.hpp"
#include "cluster/control/status.hpp"
#include "cluster/schema/schema.hpp"
#include "support/amble.hpp"
#include "support/postgres/postgres.hpp"

namespace amble::test {
namespace {

using control::State;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Verb = control::Order::Verb;

class ClusterRecords : public testing::Test {
protected:
    ClusterRecords() {
        cluster::migrate(connection);
        postgres.sql(
            "INSERT INTO amble.job (id, kind, terms, shift_began) "
            "VALUES (1, 'crawl', '', now() - interval '1 hour')");
    }

    void add_worker(int id, std::string_view lease_left, int pages = 0) const {
        postgres.sql(fmt::format(
            "INSERT INTO amble.workspaces VALUES ({0}, 'box', '/w{0}');"
            "INSERT INTO amble.workers (id, workspace, pid, version, settings, lease, started_at, "
            "expires_at, pages) VALUES ({0}, {0}, 7, '1', '', '60s', now() - interval '1 minute', "
            "now() + interval '{1}', {2})",
            id, lease_left, pages));
    }
    /// It stays fresh however slow the test is.
    void report(int id, const control::Status& status, int process = 1) {
        connection.query("SELECT amble.report($1, $2, 1, 1, $3, $4)", id, process,
                         status.has_ended(), to_json(status));
        connection.query(
            "UPDATE amble.worker_reports SET reported_at = now() + interval '1 hour' "
            "WHERE workspace = $1 AND NOT is_over",
            id);
    }
    void add_site(std::string_view name, std::optional<int> holder, int queued) {
        connection.query(
            "INSERT INTO amble.sites (id, name, holder, queued, is_due) "
            "VALUES ($1, $2, $3, $4::bigint, $4 > 0)",
            cluster::site_key(name), name, holder, queued);
    }
    void publish(int id, const Path& file, const std::vector<Exclusion>& entries) {
        ExclusionList list;
        std::ranges::for_each(entries, [&](const Exclusion& entry) { list.add(entry); });
        cluster::publish_exclusions(connection, {id}, file, list);
    }

    Finished call(Arguments arguments) const {
        arguments.insert(arguments.end(), {"--cluster", postgres.url()});
        return amble.call(std::move(arguments));
    }
    Json status() const { return Json::parse(call({"status", "--json"}).out); }
    std::vector<Json> excluded() const {
        return column(parse_json_lines(call({"exclude", "--list", "--json"}).out), "host");
    }

    Postgres postgres;
    pg::Connection connection{or_throw(pg::Address::parse(postgres.url()))};
    Amble amble;
};

TEST_F(ClusterRecords, StatusAddsUpTheWorkersAndTellsWhatBecameOfEach) {
    add_worker(1, "1 hour", 100);
    report(1, {.requests = 40, .received = {1000}});
    report(1, {.requests = 2, .received = {500}, .pages_per_second = 4}, 2);
    add_worker(2, "1 hour", 20);
    add_worker(3, "-1 second", 3);
    add_worker(4, "1 hour");
    report(4, {.state = State::stopped, .reason = "it reached --max-time", .requests = 1});
    add_site("a.test", 1, 30);
    add_site("b.test", 1, 0);
    add_site("c.test", std::nullopt, 9);
    postgres.sql("INSERT INTO amble.inbox VALUES (1, 1, 0, 0, NULL, false, 'u', '', NULL)");

    const Json now = status();
    EXPECT_EQ(now["state"], "running");
    EXPECT_EQ(now["pages"], 123);
    EXPECT_EQ(now["queued"], 40);
    EXPECT_EQ(now["sites"], 3);
    EXPECT_EQ(now["requests"], 43);
    EXPECT_EQ(now["bytes"], 1500);
    EXPECT_EQ(now["seconds_left"], 10);
    const Rows workers = now["workers"];
    EXPECT_THAT(column(workers, "workspace"), ElementsAre("/w1", "/w2", "/w3", "/w4"));
    EXPECT_THAT(column(workers, "state"), ElementsAre("running", "silent", "lost", "stopped"));
    EXPECT_THAT(column(workers, "sites"), ElementsAre(2, 0, 0, 0));
    EXPECT_THAT(column(workers, "pages"), ElementsAre(100, 20, 3, 0));
    EXPECT_NEAR(workers[0]["lease_seconds_left"].get<double>(), 3600, 120);
    EXPECT_TRUE(workers[2]["lease_seconds_left"].is_null());
    EXPECT_THAT(call({"status"}).out, HasSubstr("stopped: it reached --max-time"));
}

TEST_F(ClusterRecords, TheJobWaitsOnlyIfAllWorkersWithWorkDo) {
    const Time soon = std::chrono::floor<std::chrono::seconds>(wall_time() + 1h);
    for (const int id : {1, 2, 3}) {
        add_worker(id, "1 hour");
    }
    report(1, {.state = State::waiting, .waiting_until = soon + 1h});
    report(2, {.state = State::waiting, .waiting_until = soon});
    report(3, {});
    EXPECT_EQ(status()["state"], "waiting");
    EXPECT_EQ(status()["waiting_until"], format_time(soon));
    add_site("a.test", 3, 1);
    EXPECT_EQ(status()["state"], "running");
}

TEST_F(ClusterRecords, WithNoWorkerTheJobIsStoppedOrDone) {
    EXPECT_EQ(status()["state"], "stopped");
    add_worker(1, "-1 second", 5);
    add_site("a.test", 1, 1);
    EXPECT_EQ(status()["state"], "stopped");
    postgres.sql("UPDATE amble.sites SET is_due = false, is_left = true, reason = 'it is down'");
    EXPECT_THAT(status()["reason"].get<std::string>(), HasSubstr("left every site"));
    add_site("b.test", std::nullopt, 0);
    EXPECT_EQ(status()["state"], "done");

    EXPECT_EQ(call({"stop"}).status, 3);
    EXPECT_THAT(call({"skip", "a.test"}).err, HasSubstr("no worker is running"));
    EXPECT_EQ(call({"pause"}).status, 0);
    EXPECT_EQ(status()["paused"], true);
}

TEST_F(ClusterRecords, TextFromMachinesStaysText) {
    add_worker(1, "1 hour");
    report(1, {.state = State::waiting, .reason = "a\x1b[2Jb\nc"});
    connection.query("UPDATE amble.workspaces SET machine = $1, folder = $1", "x\x1b[1m\n{}'");
    EXPECT_THAT(call({"status"}).out, HasSubstr("x [1m {}':x [1m {}'"));
    EXPECT_THAT(call({"status"}).out, Not(HasSubstr("\x1b")));
    EXPECT_EQ(status()["workers"][0]["machine"], "x\x1b[1m\n{}'");
}

TEST_F(ClusterRecords, AnOrderNamesTheWorkersThatDoNotConfirmIt) {
    add_worker(1, "1 hour");
    report(1, {});
    add_worker(2, "1 hour");
    report(2, {});
    add_worker(3, "-1 second");
    postgres.sql("UPDATE amble.worker_reports SET obeyed_version = 99 WHERE workspace = 1");
    const cluster::Confirmations confirmations =
        cluster::give_order(connection, {Verb::pause}, 0s).confirmations;
    EXPECT_THAT(confirmations.check().error().cause,
                HasSubstr("1 of 2 workers did not confirm it: box:/w2"));
    EXPECT_EQ(status()["state"], "paused");
}

TEST_F(ClusterRecords, AnOrderBindsAWholeSite) {
    add_site("example.com", std::nullopt, 1);
    postgres.sql("UPDATE amble.steering SET site_unit = 1");
    EXPECT_THAT(call({"slow", "www.example.com", "9s"}).err, Not(HasSubstr("spelling")));
    EXPECT_THAT(call({"slow", "ample.com", "1s"}).err, HasSubstr("spelling"));
    EXPECT_EQ(status()["slowed"], Json({{"example.com", 9}, {"ample.com", 1}}));
    call({"slow", "shop.example.com", "none"});
    EXPECT_EQ(status()["slowed"], Json({{"ample.com", 1}}));
}

TEST_F(ClusterRecords, TheClustersListIsApartFromTheUsers) {
    EXPECT_EQ(call({"exclude", "A.test", "b.test", "--note", "it's asked"}).status, 0);
    EXPECT_EQ(call({"exclude", "b.test", "--home-only"}).status, 0);
    EXPECT_THAT(call({"exclude", "--list", "b.test"}).out,
                testing::MatchesRegex("b.test\thome-only\t[-0-9]+\tit's asked\n"));
    EXPECT_EQ(amble.call({"exclude", "--list"}).out, "");
    EXPECT_EQ(call({"exclude", "a.test", "c.test", "--remove"}).status, 2);
    EXPECT_THAT(excluded(), ElementsAre("a.test", "b.test"));
    EXPECT_EQ(call({"exclude", "a.test", "--remove"}).status, 0);
    EXPECT_THAT(excluded(), ElementsAre("b.test"));
}

TEST_F(ClusterRecords, AUsersListOutlivesTheWorkerUntilItIsReplacedOrLifted) {
    add_worker(1, "-1 second");
    add_worker(2, "1 hour");
    add_worker(3, "1 hour");
    publish(1, "/ann", {{"a.test"}, {"b.test"}});
    publish(2, "/bob", {{"b.test", true}, {"c.test"}});
    EXPECT_THAT(excluded(), ElementsAre("a.test", "b.test", "c.test"));
    EXPECT_NE(cluster::load_exclusions(connection).covering_wholly("b.test"), nullptr);
    EXPECT_THAT(call({"exclude", "c.test", "--remove"}).err, HasSubstr("box:/w2"));

    const auto version = postgres.number("SELECT version FROM amble.steering");
    publish(2, "/bob", {{"b.test", true}, {"c.test"}});
    EXPECT_EQ(postgres.number("SELECT version FROM amble.steering"), version);

    publish(3, "/ann", {{"a.test"}});
    EXPECT_EQ(cluster::load_exclusions(connection).covering_wholly("b.test"), nullptr);
    postgres.sql("UPDATE amble.workers SET ended_at = now()");
    EXPECT_EQ(call({"exclude", "c.test", "--remove"}).status, 0);
    EXPECT_THAT(excluded(), ElementsAre("a.test", "b.test"));
}

TEST_F(ClusterRecords, OnlyAnExclusionMayComeBeforeTheJob) {
    postgres.sql("DROP SCHEMA amble CASCADE");
    for (const Arguments& command : {Arguments{"status"}, {"pause"}, {"exclude", "--list"}}) {
        const Finished refused = call(command);
        EXPECT_EQ(refused.status, 2);
        EXPECT_THAT(refused.err, HasSubstr("holds no job"));
    }
    EXPECT_EQ(call({"exclude", "a.test"}).status, 0);
    EXPECT_THAT(excluded(), ElementsAre("a.test"));
}

}  // namespace
}  // namespace amble::test
