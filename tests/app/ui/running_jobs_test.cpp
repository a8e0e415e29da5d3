// Starting and steering jobs in the browser.

#include "app/ui/app_page.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

TEST_F(AppPage, ACrawlIsPlannedStartedPausedResumedStoppedAndGoneOnWith) {
    const Site site(endless_routes());
    const std::string name = site.address() + ".crawl.amble";
    open();
    click(".choice[href*=crawl]");
    fill("[name=sites]", site.url());
    fill("[name=contact]", "me@example.org");
    fill("[name=max-pages]", "300");
    EXPECT_EQ(count("#plan [type=submit]"), "0");
    browser.press("Enter");
    wait_for("#plan [type=submit]");
    EXPECT_THAT(browser.text("#plan"), AllOf(HasSubstr("300"), HasSubstr("1 s apart")));
    EXPECT_THAT(site.hits(), IsEmpty());

    start_from_plan();
    wait_for(".plot .tone-good");
    wait_for_text("#sites tbody", site.address());
    EXPECT_EQ(count(".plot .tone-bad"), "0");  // Its robots.txt is missing, which is no failure.
    EXPECT_EQ(site.hits().front().header("From"), "me@example.org");

    click("#pause");
    wait_for(".state.paused");
    EXPECT_EQ(app.state_of(name), "paused");
    click("#resume");
    wait_for(".state.running");
    click("#stop");
    confirm();
    wait_for(".state.stopped");
    EXPECT_EQ(app.state_of(name), "stopped");
    EXPECT_THAT(browser.text(".job-head p"), testing::Not(HasSubstr("operator")));

    click("#again");
    wait_for("#plan [type=submit]");
    EXPECT_EQ(browser.evaluate("document.querySelector('[name=max-pages]').value"), "300");
    const std::size_t before = site.pages().size();
    start_from_plan();
    wait_until([&] { return site.pages().size() > before; });
    EXPECT_EQ(site.hits_to("/").size(), 1);
    expect_clean();
}

TEST_F(AppPage, AMistakeIsShownAtItsFieldAndAnEditWithdrawsThePlan) {
    const Site site;
    open("#new?kind=crawl");
    fill("[name=sites]", site.url());
    fill("[name=delay]", "soon");
    click("[name=sites]");
    browser.press("Enter");
    wait_for_text("[role=alert]", "Gap between requests: \"soon\"");
    EXPECT_TRUE(has_focus("[name=delay][aria-invalid]"));

    fill("[name=delay]", "7s");
    browser.press("Enter");
    wait_for_text("#plan", "7 s apart");
    fill("[name=delay]", "0");
    EXPECT_EQ(count("#plan [type=submit]"), "0");
}

TEST_F(AppPage, SitesAreSlowedSkippedAndExcludedFromTheTable) {
    const Site slowed(endless_routes());
    const Site skipped(endless_routes());
    const Site excluded(endless_routes());
    open("#new?kind=crawl");
    fill("[name=sites]", fmt::format("{} {}, {}", slowed.url(), skipped.url(), excluded.url()));
    browser.press("Enter");
    start_from_plan();

    const auto order = [&](std::string_view verb, const Site& site, const std::string& outcome) {
        click(fmt::format("[aria-label='{} {}']", verb, site.address()));
        confirm();
        wait_for_text(fmt::format("tr[data-key='{}']", site.address()), outcome);
    };
    order("Slow", slowed, "5 s");
    click(fmt::format("[aria-label='Slow {}']", slowed.address()));
    choose("dialog select", "120s");
    confirm();
    wait_for_text("#sites", "2 min");
    click(fmt::format("[aria-label='Slow {}']", slowed.address()));
    EXPECT_EQ(property("dialog select", "selectedOptions[0].text"), "2 minutes");
    browser.press("Escape");
    browser.wait_until("!document.querySelector('dialog')");
    order("Skip", skipped, "Skipped");
    order("Exclude", excluded, "Excluded");

    const Json status =
        Json::parse(app.typed({"status", "--json"}, slowed.address() + ".crawl.amble").out);
    EXPECT_EQ(status.at("skipped"), Json::array({skipped.address()}));
    EXPECT_EQ(status.at("slowed").at(slowed.address()), 120);
    EXPECT_THAT(app.amble.call({"exclude", "--list"}).out, HasSubstr(excluded.address()));
    expect_clean();
}

TEST_F(AppPage, ExclusionsAreAddedAndLifted) {
    open("#excluded");
    fill("[name=host]", "https://Shop.example.org/basket");
    browser.press("Enter");
    wait_for_text("form [role=alert]", "is more than a host");
    fill("[name=host]", "https://Shop.example.org/");
    fill("[name=note]", "<b>asked by mail</b>");
    click("[name=home-only]");
    click("#main [type=submit]");
    wait_for_text("tbody", "<b>asked by mail</b>");
    EXPECT_THAT(app.amble.call({"exclude", "--list"}).out,
                HasSubstr("shop.example.org\thome-only"));

    click(".orders button");
    confirm();
    wait_for_text(".empty", "No site is excluded");
    EXPECT_EQ(app.amble.call({"exclude", "--list"}).out, "");
}

TEST_F(AppPage, TheKeyboardAloneStartsAndSteersAJob) {
    const Site site(endless_routes());
    open();
    wait_for(".welcome");
    browser.press("n");
    tab_to("[name=kind]:checked");
    browser.press("ArrowRight");
    browser.press("ArrowRight");
    tab_to("[name=sites]");
    browser.type(site.url());
    browser.press("Enter");
    wait_for("#plan [type=submit]");
    browser.press("Tab");
    browser.press("Enter");

    tab_to("#pause");
    browser.press("Enter");
    wait_for(".state.paused");
    EXPECT_TRUE(has_focus("#resume"));  // Through all the updates since.
    browser.press("Tab");
    browser.press("Enter");
    wait_for("dialog[open]");
    browser.press("Escape");
    browser.wait_until("document.activeElement.id === 'stop'");

    browser.press("h");
    wait_for("a.job");
    browser.press("j");
    browser.press("Enter");
    wait_for_text(".job-head", "Crawl");
    EXPECT_EQ(app.state_of(site.address() + ".crawl.amble"), "paused");
    expect_clean();
}

TEST_F(AppPage, AJobThatFailsSaysWhy) {
    const Site site({{"/robots.txt", {.status = 500}}});
    open("#new?kind=watch");
    fill("[name=sites]", site.url());
    browser.press("Enter");
    start_from_plan();
    wait_for(".state.failed");
    EXPECT_THAT(browser.text("#main .notice"), HasSubstr("robots.txt could not be read"));
    expect_clean();
}

TEST_F(AppPage, AWatchThatKeepsWatchingWaitsUntilItIsStopped) {
    const Site site;
    open("#new?kind=watch");
    fill("[name=sites]", site.url());
    click("[name=daemon]");
    click(".planning > form [type=submit]");
    start_from_plan();
    wait_for_text(".job-head", "Next visit");
    click("#stop");
    confirm();
    wait_for(".state.stopped");
    expect_clean();
}

TEST_F(AppPage, ThePageSaysWhenTheAppHasGone) {
    open();
    wait_for(".welcome");
    app.close();
    wait_for_text("#trouble", "The app has been closed");
    app.open();
    wait_for_text("#trouble", "This link has expired");
}

}  // namespace
}  // namespace amble::test
