#include <csignal>

#include "engine/control/steered.hpp"

namespace amble::test {
namespace {

TEST_P(EachJob, PausesResumesAndStops) {
    const auto job = start(GetParam());
    EXPECT_EQ(status()["state"], "running");
    EXPECT_EQ(Json::parse(amble.expect(0, {"pause", "--json"}).out)["state"], "paused");
    await_state("paused");
    EXPECT_TRUE(stays_quiet(site));
    EXPECT_EQ(status()["requests"], site.hits().size());

    amble.expect(0, {"resume"});
    await_more(site);
    EXPECT_THAT(amble.expect(0, {"stop"}).err, HasSubstr("has stopped"));
    const Json last = status();
    EXPECT_EQ(last["state"], "stopped");
    EXPECT_EQ(last["job"], GetParam());
    EXPECT_EQ(job->wait().status, 0);
}

TEST_P(EachJob, KeepsToASlowDown) {
    const auto job = start(GetParam());
    amble.expect(0, {"pause"});
    amble.expect(0, {"slow", site.address(), "300ms"});
    await_state("paused");
    site.forget_hits();
    amble.expect(0, {"resume"});
    await_more(site, 3);
    EXPECT_GE(shortest_gap(site.hits()), 300ms);
    EXPECT_EQ(status()["slowed"], Json({{site.address(), 0.3}}));
}

TEST_P(EachJob, WaitsOutsideItsWindow) {
    const auto job = amble.start(command(GetParam(), {"--window", closed_window()}));
    await_state("waiting");
    EXPECT_THAT(status()["reason"].get<std::string>(), HasSubstr("window"));
    EXPECT_GT(status()["waiting_until"], format_time(wall_time() + 1h));
    amble.expect(0, {"stop"});
    EXPECT_EQ(job->wait().status, 0);
    EXPECT_TRUE(site.hits().empty());
}

TEST_P(EachJob, PausesWhenNobodyIsThere) {
    const auto job = amble.start(command(GetParam(), {"--attended", "700ms"}));
    await_state("paused");
    EXPECT_THAT(status()["reason"].get<std::string>(), HasSubstr("nobody"));
    EXPECT_TRUE(stays_quiet(site));
    const std::size_t before = site.hits().size();
    wait_until([&] { return amble.run({"resume"}).status == 0 && site.hits().size() > before; });
}

INSTANTIATE_TEST_SUITE_P(, EachJob, testing::Values("crawl", "watch", "audit"),
                         [](const auto& job) { return job.param; });

TEST_F(Steered, TheAnswerToAPauseCountsEveryRequestBeforeIt) {
    const auto job = start("crawl");
    await_more(site);
    const std::size_t sent = site.hits().size();
    const Json answer = Json::parse(amble.expect(0, {"pause", "--json"}).out);
    EXPECT_GE(answer["requests"].get<std::size_t>() + answer["open_requests"].get<std::size_t>(),
              sent);
}

TEST_F(Steered, AStoppedCrawlGoesOnAtOnceAndRepeatsNothing) {
    make_long(site, 30);
    const auto job = start("crawl", {"--delay", "200ms"});
    amble.expect(0, {"pause"});
    await_state("paused");
    amble.expect(0, {"stop"});
    amble.expect(0, command("crawl", {"--delay", "0"}));
    EXPECT_EQ(site.pages().size(), 31U);
    const Json last = status();
    EXPECT_EQ(last["state"], "done");
    EXPECT_EQ(last["pages"], 31);
    EXPECT_EQ(last["queued"], 0);
    EXPECT_EQ(last["pid"], nullptr);
}

TEST_F(Steered, ARecheckLeavesTheCrawlsStatusAsItWas) {
    site.route("/a0", {.status = 404});
    const auto job = start("crawl");
    amble.expect(0, {"stop"});
    const Json before = status();
    amble.expect(0, {"recheck", "--delay", "0"});
    EXPECT_EQ(status()["state"], "stopped");
    EXPECT_EQ(status()["pages"], before["pages"]);
}

TEST_F(Steered, StatusCountsAndEstimates) {
    site.route("/robots.txt", plain(""));
    site.handle("*", [](const Hit& hit) { return plain(hit.path + std::string(20'000, 'x')); });
    site.route("/a0", {.status = 404});
    const auto job = start("crawl");
    await_status([](const Json& now) { return now["pages"] >= 5; });
    const Json running = status();
    EXPECT_GT(running["pages_per_second"], 0);
    EXPECT_LT(running["pages_per_second"], 25);
    EXPECT_EQ(running["pages"].get<int>() + running["queued"].get<int>(), 2001);
    EXPECT_EQ(running["responses"]["4xx"], 1);
    EXPECT_GT(running["average_size_bytes"], 0);
    EXPECT_GT(running["disk_needed_bytes"], 1'000'000);
    EXPECT_EQ(running["recent_hosts"].at(0)["host"], site.address());
    EXPECT_EQ(running["recent_hosts"].at(0)["gap_seconds"], 0.05);
    EXPECT_THAT(amble.expect(0, {"status"}).out, HasSubstr("work.amble is running"));
}

TEST_F(Steered, SkipLeavesOneSiteAndKeepsItsQueue) {
    Site other;
    make_long(other);
    const auto job = start("crawl", {other.url("/")});
    EXPECT_THAT(amble.expect(0, {"skip", "typo.test"}).err, HasSubstr("has not met typo.test"));
    EXPECT_THAT(amble.expect(0, {"skip", site.url("/")}).err, Not(HasSubstr("has not met")));
    await_more(other);
    EXPECT_TRUE(stays_quiet(site));
    amble.expect(0, {"stop"});
    const Json row = row_where(amble.rows("sites"), "site", site.address());
    EXPECT_THAT(row["reason"].get<std::string>(), HasSubstr("skip"));
    EXPECT_GT(row["queued"], 1000);
    start("crawl");
}

TEST_F(Steered, ASlowDownOutlivesTheRunUntilItIsLifted) {
    const auto first = start("crawl");
    amble.expect(0, {"slow", site.address(), "1h"});
    amble.expect(0, {"stop"});
    const auto second = amble.start(command("crawl"));
    await_state("running");
    EXPECT_TRUE(stays_quiet(site));
    wait_until([&] { return second->err().contains("is still slowed"); });
    amble.expect(0, {"slow", site.address(), "none"});
    await_more(site);
}

TEST_F(Steered, AWindowCanBeOneSitesAlone) {
    Site other;
    make_long(other);
    amble.write("job.toml", fmt::format("window = [\"{}\"]\n[site.\"{}\"]\nwindow = \"none\"\n",
                                        closed_window(), site.address()));
    const auto job = start("crawl", {other.url("/"), "--config", "job.toml"});
    EXPECT_TRUE(other.hits().empty());
}

TEST_F(Steered, ADaemonIsSteeredBetweenVisits) {
    make_long(site, 1);
    auto job = amble.start(command("watch", {"--daemon", "--every", "1d"}));
    await_state("waiting");
    EXPECT_GT(status()["waiting_until"], format_time(wall_time() + 23h));
    amble.expect(0, {"slow", site.address(), "200ms"});
    amble.expect(0, {"stop"});
    EXPECT_EQ(job->wait().status, 0);
    EXPECT_EQ(status()["state"], "stopped");

    job = amble.start(command("watch", {"--daemon", "--every", "1s"}));
    await_more(site);
    amble.expect(0, {"pause"});
    await_state("paused");
    site.forget_hits();
    std::this_thread::sleep_for(1200ms);
    EXPECT_TRUE(site.hits().empty());
    amble.expect(0, {"resume"});
    await_more(site);
    EXPECT_GE(shortest_gap(site.hits()), 200ms);
}

TEST_F(Steered, AKeyPressCountsAsAttendance) {
    // script(1) gives the job a terminal, and types into it what it reads.
    const std::string line = fmt::format(
        R"((until "$AMBLE" status --dir work.amble --json 2>/dev/null | grep -q '"paused"'; do sleep 0.1; done
            until test -e enough; do printf x; sleep 0.1; done) |
           script -qec '"$AMBLE" crawl {} --dir work.amble --delay 50ms --attended 500ms; stty -a' /dev/null)",
        site.url("/"));
    Finished typed;
    std::jthread typist([&] { typed = amble.shell(line); });
    await_more(site, 25);
    amble.write("enough", "");
    amble.expect(0, {"stop"});
    typist.join();
    EXPECT_THAT(typed.out, HasSubstr(" icanon")) << "the terminal is as it was";
}

TEST_F(Steered, MetricsAreServedAndATakenPortChangesNothing) {
    const auto job = start("crawl", {"--metrics", "127.0.0.1:9464"});
    amble.expect(0, {"pause"});
    await_state("paused");
    const std::string page =
        amble
            .shell(
                R"(exec 3<>/dev/tcp/127.0.0.1/9464; printf 'GET /metrics HTTP/1.1\r\n\r\n' >&3; cat <&3)")
            .out;
    EXPECT_THAT(page, HasSubstr("Content-Type: text/plain; version=0.0.4"));
    EXPECT_THAT(page, HasSubstr("\namble_state{state=\"paused\"} 1\n"));
    EXPECT_THAT(page,
                HasSubstr(fmt::format("counter\namble_requests_total {}\n", site.hits().size())));

    const Finished second = amble.call(command("crawl", {"--metrics", "9464", "--dir", "second"}));
    EXPECT_EQ(second.status, 3);
    EXPECT_THAT(second.err, HasSubstr("cannot serve metrics on 127.0.0.1:9464"));
    EXPECT_FALSE(exists(amble.folder() / "second"));
}

TEST_F(Steered, WithNoJobRunningItSaysSo) {
    EXPECT_THAT(amble.call({"pause"}).err, HasSubstr("no job is running"));
    EXPECT_THAT(amble.expect(2, {"status"}).err, HasSubstr("no job is running"));
    const auto job = start("crawl");
    job->signal(SIGKILL);
    job->wait();
    for (const Arguments& order : std::vector<Arguments>{
             {"pause"}, {"resume"}, {"stop"}, {"skip", "a.test"}, {"slow", "a.test", "1s"}}) {
        EXPECT_THAT(amble.expect(3, order).err, HasSubstr("no job is running"));
    }
    EXPECT_EQ(status()["state"], "stopped");
    const auto again = start("crawl");
    EXPECT_EQ(status()["state"], "running") << "the dead job's socket is no obstacle";
}

TEST_F(Steered, BadInputIsRefusedBeforeAnythingHappens) {
    for (const Arguments& bad :
         std::vector<Arguments>{{"skip", "not a host"},
                                {"skip"},
                                {"slow", "a.test", "soon"},
                                {"slow", "5s"},
                                {"pause", "a.test"},
                                command("crawl", {"--window", "22:00"}),
                                command("watch", {"--window", "22:00-06:00 Mars/Olympus"}),
                                command("audit", {"--attended", "0"}),
                                command("crawl", {"--metrics", "example.com:80"}),
                                command("crawl", {"--metrics", "127.0.0.1:99999"})}) {
        EXPECT_THAT(amble.expect(2, bad).err, Not(HasSubstr("no job")));
    }
    EXPECT_FALSE(exists(amble.workspace()));
}

TEST_F(Steered, TheSocketIsItsOwnersAloneHoweverDeepTheFolder) {
    const Path deep = amble.folder() / std::string(120, 'd') / "work.amble";
    Finished ended;
    std::jthread job([&] { ended = amble.call(command("crawl", {"--dir", deep})); });
    await_more(site);
    using std::filesystem::perms;
    EXPECT_EQ(std::filesystem::status(deep / "steering.sock").permissions(),
              perms::owner_read | perms::owner_write);
    EXPECT_EQ(amble.call({"stop", "--dir", deep}).status, 0);
    job.join();
    EXPECT_EQ(ended.status, 0);
    EXPECT_FALSE(exists(deep / "steering.sock"));
}

TEST_F(Steered, ACrawlAtItsPageLimitShowsWhatIsStillQueued) {
    amble.expect(0, command("crawl", {"--max-pages", "3"}));
    EXPECT_EQ(status()["queued"], 1998);
}

}  // namespace
}  // namespace amble::test
