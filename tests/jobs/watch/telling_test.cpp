#include "jobs/watch/watching.hpp"

namespace amble::test {
namespace {

class Telling : public Watching {
protected:
    void SetUp() override {
        list({"/a", "/b"});
        edit("one");
    }

    void edit(const std::string& text) { site.route("*", article(text)); }
    Json visit_with_hook(Arguments flags = {}, int status = 0) {
        flags.insert(flags.end(), {"--webhook", hook.url("/hook-token")});
        return visit(std::move(flags), status);
    }
    std::vector<Json> told_visits() const {
        std::vector<Json> visits;
        for (const Hit& hit : hook.hits()) {
            visits.push_back(Json::parse(hit.body)["visit"]);
        }
        return visits;
    }
    std::string file(const Path& path) const {
        return or_throw(read_file(amble.folder() / path, megabytes(10)));
    }

    Site hook{{{"*", plain("ok")}}};
};

TEST_F(Telling, OneMessageHoldsTheVisitsRowsAndQuietVisitsSendNone) {
    visit_with_hook();
    visit_with_hook();
    edit("two");
    visit_with_hook();
    EXPECT_THAT(hook.paths(), ElementsAre("/hook-token"));
    EXPECT_EQ(Json::parse(hook.hits().at(0).body)["changes"], Json(amble.rows("changes")));
    EXPECT_EQ(amble.rows("changes").size(), 2);
}

TEST_F(Telling, AFailedMessageIsTriedAtEveryLaterVisit) {
    visit_with_hook();
    hook.route("*", {.status = 500});
    edit("two");
    visit_with_hook();
    visit_with_hook();
    hook.route("*", plain("ok"));
    hook.forget_hits();
    edit("three");
    visit_with_hook();
    visit_with_hook();
    EXPECT_THAT(told_visits(), ElementsAre(2, 4));
}

TEST_F(Telling, AFailingWebhookGetsOneTryAVisitAndItsRetryAfterHolds) {
    visit_with_hook();
    hook.route("*", {.status = 500});
    for (const char* text : {"two", "three", "four"}) {
        edit(text);
        visit_with_hook();
    }
    EXPECT_THAT(told_visits(), ElementsAre(2, 2, 2));
    hook.forget_hits();
    hook.script("/hook-token", {{.status = 429, .headers = {{"Retry-After", "1"}}},
                                plain("ok"),
                                {.status = 429, .headers = {{"Retry-After", "3600"}}},
                                plain("ok")});
    visit_with_hook();
    visit_with_hook();
    EXPECT_THAT(told_visits(), ElementsAre(2, 2, 3));
    EXPECT_GE(hook.hits().at(1).start - hook.hits().at(0).end, 1s);
}

TEST_F(Telling, AMessageThatAWebhookRejectsDoesNotHoldUpTheOthers) {
    visit_with_hook();
    hook.script("/hook-token", {{.status = 413}, plain("ok"), {.status = 413}});
    for (const char* text : {"two", "three"}) {
        edit(text);
        visit_with_hook();
    }
    EXPECT_THAT(told_visits(), ElementsAre(2, 3, 2));
}

TEST_F(Telling, ARunWithoutTheWebhookKeepsItsMessageUntilThatIsForgotten) {
    visit_with_hook();
    edit("two");
    EXPECT_THAT(amble.expect(0, command()).err, HasSubstr("the outbox keeps 1 message"));
    visit_with_hook();
    edit("three");
    EXPECT_THAT(amble.expect(0, command({"--forget=webhook"})).err, Not(HasSubstr("outbox")));
    visit_with_hook();
    EXPECT_THAT(told_visits(), ElementsAre(2));
}

TEST_F(Telling, MinorChangesSendNothingUnlessAChosenWordIsInThem) {
    visit_with_hook();
    edit("one</p><footer>Shop");
    visit_with_hook({"--fail-on", "change"});
    edit("two</p><footer>Shop");
    visit_with_hook({"--alert-on", "(?i)sale"});
    site.route("/b", article("two</p><footer>Sale"));
    visit_with_hook();
    EXPECT_THAT(told_visits(), ElementsAre(4));
    EXPECT_EQ(Json::parse(hook.hits().at(0).body)["counts"]["changed"], 1);
}

TEST_F(Telling, ASiteHasItsOwnRecipientsAndScheduleInOneDaemon) {
    Site other;
    other.script("/p", {article("one"), article("two"), article("three")});
    amble.write("w.toml", "webhook = '" + hook.url("/all") + "'\nevery = '1h'\n[site.'" +
                              other.address() + "']\nevery = '300ms'\nwebhook = '" +
                              hook.url("/own") + "'\n");
    const auto daemon = amble.start(command({other.url("/p"), "--config", "w.toml", "--daemon"}));
    wait_until([&] { return hook.hits().size() >= 2; });
    EXPECT_THAT(hook.paths(), ElementsAre("/own", "/own"));
    EXPECT_EQ(site.hits_to("/robots.txt").size(), 1);
}

TEST_F(Telling, AHeartbeatBreaksTheSilence) {
    visit_with_hook({"--heartbeat", "1h"});
    visit_with_hook({"--heartbeat", "1h"});
    visit_with_hook({"--heartbeat", "1ms"});
    EXPECT_THAT(told_visits(), ElementsAre(3));
}

TEST_F(Telling, AnOutageIsNewsOnce) {
    visit_with_hook();
    site.route("/robots.txt", {.status = 500});
    visit_with_hook({}, 3);
    visit_with_hook({}, 3);
    EXPECT_THAT(told_visits(), ElementsAre(2));
    EXPECT_THAT(hook.hits().at(0).body, HasSubstr("site_down"));
}

TEST_F(Telling, ACommandGetsTheJsonAndNoneOfTheSitesTextAsCode) {
    visit();
    edit("$(touch ran) `touch ran`");
    const Json digest = visit({"--exec", "cat > told.json"});
    EXPECT_EQ(Json::parse(file("told.json")), digest);
    EXPECT_FALSE(exists(amble.folder() / "ran"));
}

TEST_F(Telling, ThePageTheFeedAndTheTerminalShowTheSitesTextAsText) {
    visit();
    edit("&lt;/script>&lt;img src=x>\x1b[2J marmalade");
    EXPECT_THAT(amble.expect(0, command()).err, Not(HasSubstr("\x1b")));
    for (const char* name : {"changes.html", "changes.atom"}) {
        EXPECT_THAT(file(amble.workspace() / name), HasSubstr("marmalade")) << name;
        EXPECT_THAT(file(amble.workspace() / name), Not(HasSubstr("<img src=x>"))) << name;
    }
}

TEST_F(Telling, AWebhooksAddressIsNotStored) {
    visit_with_hook();
    hook.route("*", {.status = 500});
    edit("two");
    visit_with_hook();
    EXPECT_EQ(amble.shell("grep -rl hook-token work.amble").out, "");
}

}  // namespace
}  // namespace amble::test
