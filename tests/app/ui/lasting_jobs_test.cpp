// Watches that go on by themselves, and renaming and removing jobs.

#include "app/ui/app_page.hpp"
#include "support/mail_server.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

class LastingWatch : public AppPage {
protected:
    LastingWatch() { set_price(12); }

    void set_price(int pounds) {
        site.route("/price", {fmt::format("<title>Prices</title><p>It costs {} pounds", pounds)});
    }

    void fill_in() {
        open("#new?kind=watch");
        fill("[name=sites]", site.url("/price"));
        fill("[name=delay]", "0");
        fill("[name=webhook]", hook.url("/secret-path"));
    }

    Site site{{{"/", page()}}};
    Site hook{{{"*", plain("ok")}}};
    std::string name = site.address() + ".watch.amble";
};

TEST_F(LastingWatch, ChannelsAreTestedAndVisitAgainKeepsThem) {
    const MailServer mail("plain", 2025);
    fill_in();
    fill("[name=mail-to]", "me@b.test");
    fill("[name=smtp]", "smtp://localhost:2026");
    click("#test-channels button");
    wait_for("#test-channels .tone-bad");
    fill("[name=smtp]", "smtp://localhost:2025");
    click("#test-channels button");
    wait_for("#test-channels .tone-good");
    EXPECT_THAT(mail.mails().at(0)["headers"]["Subject"], HasSubstr("a test message"));
    EXPECT_THAT(hook.hits().back().body,
                AllOf(HasSubstr("a test message"), Not(HasSubstr("no changes"))));
    EXPECT_THAT(site.hits(), IsEmpty());

    show_plan();
    start_from_plan();
    wait_for(".state.done");
    wait_for_text("#main", "mail, webhook");
    set_price(15);
    click("#again");
    wait_for("[data-saved=webhook]");
    start_from_plan();
    wait_until(
        [&] { return hook.hits().back().body.contains("15 pounds") && mail.mails().size() == 2; });
    EXPECT_THAT(mail.mails().at(1)["parts"]["text/plain"], HasSubstr("15"));
    EXPECT_EQ(app.amble.shell("grep -rl secret-path work.amble").out, "");
    browser.open_url(property("#feed", "href"));
    EXPECT_THAT(browser.text("body"), HasSubstr("1 changed"));
}

TEST_F(LastingWatch, AScheduledVisitFires) {
    fill_in();
    click("[name=daemon]");
    fill("[name=every]", "3s");
    show_plan();
    start_from_plan();
    wait_for_text(".job-head", "Next visit");
    set_price(15);
    wait_until([&] { return !hook.hits().empty(); });
    EXPECT_THAT(hook.hits().at(0).body, HasSubstr("15 pounds"));
}

TEST_F(LastingWatch, ADailyWatchVisitsOnRequestKeepsItsScheduleAndOutlastsARestart) {
    fill_in();
    click("[name=daemon]");
    fill("[name=at]", "02:30 UTC");
    show_plan();
    start_from_plan();
    wait_for("#visit");
    set_price(15);
    click("#visit");
    wait_until([&] { return hook.hits().size() == 1; });

    wait_for_text("#main", "1 changed");
    wait_for("#channels");
    click("#unit");
    wait_for_text("#unit", "Do not come back");
    click("#channels");
    fill("[name=heartbeat]", "7d");
    show_plan();
    // A start that fails, here at a log that cannot be opened, leaves the unit as it is.
    const Path log = app.workspace(name) / "output.log";
    std::filesystem::remove(log);
    create_directory(log);
    click("#plan [type=submit]");
    wait_for_text("#main", "output.log");
    std::filesystem::remove(log);
    show_plan();
    start_from_plan();
    wait_for_text("#unit", "Do not come back");

    // The machine goes down, and systemd runs the enabled unit's command.
    app.typed({"stop"}, name);
    app.amble.shell(R"sh(command=$(sed -n 's/^ExecStart=//p' config/systemd/user/*.wants/*)
                         eval "setsid $command" </dev/null &>/dev/null &)sh");
    wait_until([&] { return app.state_of(name) == "waiting"; });
    EXPECT_THAT(Json::parse(app.typed({"status", "--json"}, name).out)["waiting_until"],
                HasSubstr("T02:30"));
    set_price(18);
    click("#visit");
    wait_until([&] { return hook.hits().back().body.contains("18 pounds"); });

    click("#stop");
    confirm();
    EXPECT_EQ(app.amble.shell("find config/systemd -name '*.service'").out, "");
    click("#again");
    EXPECT_EQ(property("[name=daemon]", "checked"), "true");
    EXPECT_EQ(property("[name=at]", "value"), "02:30 UTC");
    EXPECT_THAT(browser.errors(), testing::ElementsAre(HasSubstr("/api/start")));
    EXPECT_THAT(browser.requests(), testing::Each(testing::StartsWith(app.origin())));
}

TEST_F(AppPage, AJobIsRenamedFoundAndRemovedWithNothingElse) {
    const Site site({{"/", page()}});
    for (const char* name : {"one", "two", "three"}) {
        app.typed({"crawl", site.url(), "--delay=0"}, name);
    }
    app.amble.write(app.workspace("one") / "thesis.txt", "mine");
    // An older part of the log, and what a crash left of a report.
    app.amble.write(app.workspace("two") / "amble.1.log", "");
    app.amble.write(app.workspace("two") / "report.html.new", "");
    open("#job?name=one&tab=upkeep");
    fill("[name=title]", "<b>Parish news</b>");
    browser.press("Enter");
    wait_for_text("h1", "<b>Parish news</b>");

    open("#jobs");
    fill(".search", "parish");
    browser.wait_until("document.querySelectorAll('a.job').length === 1");
    EXPECT_EQ(browser.text(".folder"), "one");
    for (const char* name : {"one", "two"}) {
        open(fmt::format("#job?name={}&tab=upkeep", name));
        click("#remove");
        wait_for_text("dialog", " KB in ");
        confirm();
    }
    EXPECT_EQ(app.amble.shell("cd work.amble; ls -d * one/*").out, "one\none/thesis.txt\nthree\n");
    expect_clean();
}

}  // namespace
}  // namespace amble::test
