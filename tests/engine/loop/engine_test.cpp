// The engine's loop, in this process: what it promises a job and its tasks.
#include <fmt/format.h>

#include <thread>

#include "engine/loop/engine_rig.hpp"

namespace amble::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

using Events = std::vector<std::string>;

/// Writes down what it is told, as "PATH STATUS" or "PATH refused: DETAIL".
class Probe final : public Task {
public:
    using Hook = std::function<void(Reply&)>;

    Probe(Request request, Events& events, Hook hook)
        : Task(std::move(request)), events_(events), hook_(std::move(hook)) {}

    void answered(Reply& reply) override {
        events_.push_back(fmt::format("{} {}", request().url.target(), reply.outcome_text()));
        hook_(reply);
    }
    void refused(const Refusal& refusal) override {
        events_.push_back(fmt::format("{} refused: {}", request().url.target(), refusal.detail));
    }

private:
    Events& events_;
    Hook hook_;
};

class Loop : public EngineRig {
protected:
    void submit(Request request, Probe::Hook hook = [](Reply&) {}) {
        engine().submit(std::make_unique<Probe>(std::move(request), events, std::move(hook)));
    }

    Events events;
};

TEST_F(Loop, ARunWithNothingToDoSendsNothing) {
    const RunTotals totals = run();
    EXPECT_EQ(totals.ending, Ending::finished);
    EXPECT_EQ(totals.requests, 0);
    EXPECT_THAT(site.paths(), IsEmpty());
}

TEST_F(Loop, RobotsTxtComesFirstAndARefusalOnlyFromTheRun) {
    site.route("/robots.txt", plain("User-agent: *\nDisallow: /closed"));
    site.route("*", page());
    submit({.url = url("/closed")});
    submit({.url = url("/open")});
    EXPECT_THAT(events, IsEmpty());

    EXPECT_EQ(run().requests, 2);
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/open"));
    EXPECT_THAT(events, ElementsAre("/closed refused: Disallow: /closed", "/open status 200"));
}

TEST_F(Loop, ASiteIsRefilledOnceForEachTimeThatItIsWanted) {
    site.route("*", page());
    int refills = 0;
    on_refill = [&](SiteId id) {
        if (++refills < 3) {
            submit({.url = url(fmt::format("/{}", refills))});
            engine().want(id);
        }
    };
    engine().want(engine().sites().id_of(site.address()));
    run();
    EXPECT_EQ(refills, 3);
    EXPECT_THAT(site.pages(), testing::UnorderedElementsAre("/1", "/2"));
}

TEST_F(Loop, ATaskHearsOfEachTryAndMayDeclineTheNext) {
    site.script("/again", {{.status = 503}, page()});
    site.route("/once", {.status = 503});
    submit({.url = url("/again")});
    submit({.url = url("/once")},
           [](Reply& reply) { EXPECT_TRUE(std::exchange(reply.will_retry, false)); });
    run();
    EXPECT_THAT(events, testing::UnorderedElementsAre("/again status 503", "/again status 200",
                                                      "/once status 503"));
}

TEST_F(Loop, ARedirectIsFollowedOnlyIfTheRequestSaysSo) {
    site.route("/a", redirect("/b"));
    site.route("/x", redirect("/y"));
    site.route("*", page());
    submit({.url = url("/a"), .follows_redirects = true});
    submit({.url = url("/x")}, [&](Reply& reply) { EXPECT_EQ(reply.redirect, url("/y")); });
    run();
    EXPECT_THAT(site.pages(), testing::UnorderedElementsAre("/a", "/b", "/x"));
}

TEST_F(Loop, EachHopPassesTheGateAndLosesTheLastOnesHeaders) {
    const Site other(
        {{"/robots.txt", plain("User-agent: *\nDisallow: /c")}, {"/b", redirect("/c")}});
    settings.guard.named_hosts.insert(other.address());
    site.route("/a", redirect(other.url("/b")));
    submit({.url = url("/a"), .headers = {{"If-None-Match", "\"1\""}}, .follows_redirects = true});
    run();
    EXPECT_THAT(events, ElementsAre("/a status 301", "/b status 301", "/c refused: Disallow: /c"));
    EXPECT_THAT(other.paths(), ElementsAre("/robots.txt", "/b"));
    EXPECT_EQ(site.hits_to("/a").at(0).header("If-None-Match"), "\"1\"");
    EXPECT_EQ(other.hits_to("/b").at(0).header("If-None-Match"), std::nullopt);
}

TEST_F(Loop, RedirectsEndAtTheLimitWhoeverFollowedTheEarlierOnes) {
    site.route("/loop", redirect("/loop"));
    submit({.url = url("/loop"), .follows_redirects = true, .redirects = most_redirects - 2});
    run();
    EXPECT_THAT(events,
                ElementsAre("/loop status 301", "/loop status 301", "/loop too many redirects"));
}

TEST_F(Loop, ATaskMayDeclineARedirect) {
    site.route("/a", redirect("/b"));
    submit({.url = url("/a"), .follows_redirects = true},
           [](Reply& reply) { reply.will_follow = false; });
    run();
    EXPECT_THAT(site.pages(), ElementsAre("/a"));
}

TEST_F(Loop, ItSaysWhatEachReplyIs) {
    using enum ReplyKind;
    const std::map<std::string, std::pair<Response, ReplyKind>> cases{
        {"/html", {test::page(), page}},
        {"/untyped", {{.body = "<!doctype html><p>Hi", .type = ""}, page}},
        {"/text", {plain("Hi"), document}},
        {"/moved", {test::redirect("/html"), redirect}},
        {"/nowhere", {{.status = 302}, error}},
        {"/unasked", {{.status = 304}, error}},
        {"/missing", {{.status = 404}, gone}},
        {"/removed", {{.status = 410}, gone}},
        {"/private", {{.status = 403}, error}},
        {"/challenge", {{.status = 404, .headers = {{"cf-mitigated", "challenge"}}}, bot_check}},
        {"/silent", {{.raw = ""}, no_answer}},
    };
    for (const auto& [path, expected] : cases) {
        site.route(path, expected.first);
        submit({.url = url(path)}, [&](Reply& reply) {
            reply.will_retry = false;
            EXPECT_EQ(reply.kind(), expected.second) << path;
        });
    }
    submit({.url = url("/unasked"),
            .stored = warc::Original{site.url("/unasked"), wall_time(), "sha1:X"}},
           [](Reply& reply) { EXPECT_EQ(reply.kind(), not_modified); });
    run();
    EXPECT_THAT(events, SizeIs(cases.size() + 1));
}

TEST_F(Loop, ATasksRowsAreCommittedWithItsRecord) {
    site.route("/a", plain("kept"));
    submit({.url = url("/a")},
           [&](Reply& reply) { save_page(workspace->database(), reply.page_row(url("/a"))); });
    run();

    const auto reader = Workspace::open_to_read(workspace->folder());
    const PageRow row = find_page(reader->database(), key_of(site.url("/a"))).value();
    EXPECT_EQ(reader->archives().read(row.place.value()).value().content, "kept");
}

TEST_F(Loop, SlowWorkRunsOnAnotherThreadAndKeepsTheRunGoing) {
    std::thread::id worked_on;
    engine().thread_pool().add({.run = [&] { worked_on = std::this_thread::get_id(); },
                                .then = [&] { submit({.url = url("/after")}); }});
    run();
    EXPECT_NE(worked_on, std::this_thread::get_id());
    EXPECT_THAT(events, ElementsAre("/after status 404"));
}

TEST_F(Loop, WhatSlowWorkThrowsEndsTheRun) {
    engine().thread_pool().add({.run = [] { throw Failure(cannot_do("broken")); }, .then = [] {}});
    EXPECT_THROW(run(), Failure);
}

TEST_F(Loop, ABusyJobRunsUntilItsTimeIsUp) {
    settings.max_time = 50ms;
    busy = true;
    EXPECT_EQ(run().ending, Ending::out_of_time);
}

TEST_F(Loop, AnInterruptEndsItWithoutTheNextRequest) {
    submit({.url = url("/first")}, [&](Reply&) {
        interrupt = true;
        submit({.url = url("/second")});
    });
    EXPECT_EQ(run().ending, Ending::interrupted);
    EXPECT_THAT(site.pages(), ElementsAre("/first"));
}

TEST_F(Loop, ASiteThatKeepsFailingIsLeftAndItsTasksAreTold) {
    settings.sites.general.named_policy.leave_after_failures = 2;
    settings.sites.general.named_policy.at_once = 1;
    site.route("*", {.status = 403});
    for (const char* path : {"/1", "/2", "/3"}) {
        submit({.url = url(path)});
    }
    run();
    EXPECT_THAT(site.pages(), ElementsAre("/1", "/2"));
    EXPECT_THAT(events.back(), HasSubstr("was left for this run"));
    EXPECT_THAT(warnings, Contains(HasSubstr("leaving " + site.address())));
}

}  // namespace
}  // namespace amble::test
