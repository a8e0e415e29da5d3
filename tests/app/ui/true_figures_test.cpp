// What the app says agrees with the terminal and the reports.

#include "app/ui/app_page.hpp"
#include "engine/store/site_rows.hpp"
#include "engine/store/workspace.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

Json status_of(const RunningApp& app, const std::string& name) {
    return Json::parse(app.typed({"status", "--json"}, name).out);
}

TEST_F(AppPage, ACappedAuditSaysWhatIsLeftAndCountsAsItsReportDoes) {
    const Site site(endless_routes());
    const Json summary = Json::parse(
        app.typed({"audit", site.url(), "--no-render", "--delay=0", "--max-pages=5", "--json"},
                  "job")
            .out);
    EXPECT_EQ(status_of(app, "job")["queued"], summary["unread_pages"]);
    open("#job?name=job");
    wait_for(".finding");
    EXPECT_THAT(
        browser.text("#main"),
        AllOf(HasSubstr("Partly read"), HasSubstr("496 still to read"), Not(HasSubstr("Finished")),
              HasSubstr(counted(summary["issues"]["warning"], "warning")),
              HasSubstr(counted(summary["issues"]["notice"], "notice"))));
    wait_for_text("#sites", "496");
    EXPECT_THAT(browser.text("#sites"), Not(HasSubstr("Done")));
    const std::string first = browser.text(".finding strong");
    browser.open_url(property("#report", "href"));
    wait_for(".priorities li");
    EXPECT_THAT(browser.text(".priorities li"), HasSubstr(first));
}

TEST_F(AppPage, GoingOnLiftsTheLimitThatWasReachedAndBeginningAfreshKeepsIt) {
    const Site site({{"/", page({"/a", "/b", "/c"})}, {"*", page()}});
    for (const std::string job : {"crawl", "audit"}) {
        app.typed({job, site.url(), "--delay=0", "--max-pages=2", "--render=false"}, job);
        open("#job?name=" + job);
        click("#afresh");
        EXPECT_EQ(property("[name=max-pages]", "value"), "2");
        open("#job?name=" + job);
        click("#again");
        wait_for_text("#main", "ended after 2 pages");
        start_from_plan();
        wait_for_text("#main", "none left to read");
        EXPECT_EQ(status_of(app, job)["pages"], 4) << job;
    }
}

TEST_F(AppPage, ASiteThatGaveNoAnswerIsNotShownAsDone) {
    for (const std::string job : {"crawl", "watch", "audit"}) {
        app.typed({job, "http://127.0.0.1:9", "--delay=0", "--render=false"}, job);
        EXPECT_THAT(status_of(app, job)["failure"], HasSubstr("Connection refused"));
        EXPECT_THAT(app.typed({"status"}, job).out, HasSubstr("has failed: "));
        open("#job?name=" + job);
        wait_for("#sites tbody");
        EXPECT_THAT(browser.text("#main"),
                    AllOf(HasSubstr("Connection refused"), Not(HasSubstr("Done")),
                          Not(HasSubstr("none left")), Not(HasSubstr("has no sitemap"))));
    }
}

TEST_F(AppPage, AWatchThatReadNothingNamesItsProblem) {
    Site site({{"/price", page()}});
    app.typed({"watch", site.url("/price"), "--delay=0"}, "job");
    site.route("/price", {.status = 500});
    app.typed({"watch", site.url("/price"), "--delay=0"}, "job");
    open("#job?name=job");
    wait_for_text(".problem", "500");
    EXPECT_THAT(browser.text("#main"), Not(HasSubstr("No changes")));
}

TEST_F(AppPage, FailedPagesStayCountedAfterGoingOn) {
    const Site site({{"/", page({"/lost", "/a", "/b"})}, {"/a", page()}, {"/b", page()}});
    app.typed({"crawl", site.url(), "--delay=0", "--max-pages=2"}, "job");
    app.typed({"crawl", site.url(), "--delay=0"}, "job");
    EXPECT_EQ(status_of(app, "job")["failed_pages"], 1);
    EXPECT_THAT(app.typed({"status"}, "job").out, HasSubstr("1 failed"));
    open("#job?name=job");
    EXPECT_EQ(property(".tile:nth-child(2) .figure", "textContent"), "1");
}

TEST_F(AppPage, ARefreshCountsThePagesThatItHasReached) {
    const Site site(endless_routes());
    app.typed({"crawl", site.url(), "--delay=0", "--pages-only", "--max-pages=30"}, "job");
    open("#new?again=job&set=refresh+delay=300ms");
    start_from_plan();
    wait_until([&] { return status_of(app, "job")["pages_per_second"] > 0; });
    EXPECT_LT(status_of(app, "job")["pages"], 30);
}

TEST_F(AppPage, ThePlanHeedsASlowThatIsInForce) {
    const Site site(endless_routes());
    open("#new?kind=crawl");
    fill("[name=sites]", site.url());
    show_plan();
    start_from_plan();
    const std::string name = site.address() + ".crawl.amble";
    app.typed({"slow", site.address(), "2m"}, name);
    app.typed({"stop"}, name);
    click("#again");
    wait_for_text("#plan", "2 min apart");
}

TEST_F(AppPage, AnExcludedSiteIsNoFailureAndIsNotExcludedOnceThatIsLifted) {
    const Site site(endless_routes());
    open("#new?kind=crawl");
    fill("[name=sites]", site.url());
    show_plan();
    start_from_plan();
    click(fmt::format("[aria-label='Exclude {}']", site.address()));
    confirm();
    wait_for(".state.stopped");
    EXPECT_THAT(browser.text(".job-head"), HasSubstr("is excluded"));
    EXPECT_EQ(count(".notice.tone-bad:not(:empty)"), "0");
    app.amble.call({"exclude", "--remove", site.address()});
    wait_for_text(".job-head", "may be read again");
    EXPECT_EQ(status_of(app, site.address() + ".crawl.amble")["failure"], nullptr);
    EXPECT_THAT(lowercase(browser.text("#main")), Not(HasSubstr("excluded")));
}

TEST(JobStatus, ALargeCrawlIsNotCalledExcludedForItsFirstSites) {
    const RunningApp app;
    {
        const auto workspace = Workspace::open_for_job(app.workspace("job"), "crawl");
        const auto save = [&](std::uint32_t id, const std::string& name, const std::string& why) {
            SiteRow site;
            site.name = name;
            site.reason = why;
            site.pages = id == 0 ? 0 : 1;
            save_site(workspace->database(), SiteId{id}, site);
        };
        save(0, "a-host-of-embeds.test", "");
        for (std::uint32_t id = 1; id <= 1000; ++id) {
            save(id, fmt::format("n{}.test", id), fmt::format("n{}.test is excluded", id));
        }
        save(1001, "was-read.test", "");
        workspace->commit();
    }
    EXPECT_EQ(status_of(app, "job")["reason"], "it was killed, or met an error");
}

TEST_F(AppPage, ConductTellsOfAnotherJobsRequest) {
    const Site site({{"*", page()}});
    app.typed({"crawl", site.url(), "--delay=0"}, "mine");
    app.typed({"watch", site.url("/price"), "--delay=0"}, "other");
    open("#job?name=mine&tab=conduct&subject=" + site.url("/price"));
    wait_for_text("#why h3", "other");
    EXPECT_THAT(browser.text("#why"),
                AllOf(HasSubstr("never requested by this job"), HasSubstr("was requested once")));
}

}  // namespace
}  // namespace amble::test
