// Reading what jobs found, in the browser.

#include "app/ui/app_page.hpp"

namespace amble::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST_F(AppPage, AnAuditOfThePracticeSiteLeadsToItsReport) {
    open();
    click("a[href*=practice]");
    // The form is busy until its first plan is there.
    wait_for("#plan [type=submit]");
    click("[name=no-render]");
    fill("[name=exclude-url]", "/forecast/");
    click(".planning > form [type=submit]");
    start_from_plan();
    wait_for(".finding");
    wait_for("#report.primary");
    expect_clean();

    browser.open_url(browser.evaluate("document.querySelector('#report').href"));
    wait_for(".priorities li");
    click("#tabs a[href='#pages']");
    fill(".search", "bluebell");
    browser.wait_until("document.querySelectorAll('tbody tr').length === 1");
    EXPECT_EQ(browser.evaluate("self.origin"), "null");
    expect_clean();
}

TEST_F(AppPage, AWatchShowsItsDiffs) {
    Site site;
    site.route("/price", {"<title>Prices</title><p>It costs 12 pounds a day"});
    const auto list_with_date = [&site](std::string_view date) {
        site.route(
            "/sitemap.xml",
            {.body = fmt::format("<urlset xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>"
                                 "<url><loc>{}</loc><lastmod>{}</lastmod></url></urlset>",
                                 site.url("/price"), date),
             .type = "application/xml"});
    };
    list_with_date("2020-01-01");
    open("#new?kind=watch");
    fill("[name=sites]", site.url());
    browser.press("Enter");
    start_from_plan();
    wait_for_text("#main", "First visit");

    site.route("/price", {"<title>Prices</title><p>It costs 15 pounds a day"});
    list_with_date(format_time(wall_time()));
    click("#again");
    wait_for_text("#plan", "only those that may have changed");
    start_from_plan();
    click("a[href*='tab=changes']:not([id])");
    wait_for(".diff");
    EXPECT_EQ(browser.text(".diff del"), "12");
    EXPECT_EQ(browser.text(".diff ins"), "15");
    expect_clean();

    wait_for("#report");
    browser.open_url(browser.evaluate("document.querySelector('#report').href"));
    wait_for_text("body summary", "Prices");
    expect_clean();
}

TEST_F(AppPage, AJobFromATerminalIsListedBrowsedSearchedAndVerified) {
    Site site(endless_routes());
    site.route("/story-1",
               {"<title>Jam</title><p>Bitter orange marmalade. <a href=/story-2>Next</a>"});
    site.route("/story-2", {.body = "<p>Nothing here", .status = 404});
    ASSERT_EQ(app.typed({"crawl", site.url(), "--delay=0", "--max-pages=60",
                         "--resolve=a.test=127.0.0.1"},
                        "job")
                  .status,
              0);
    open();
    click("a.job");
    wait_for_text(".job-head", "pages left to read");
    EXPECT_THAT(browser.text("#sites tbody"), HasSubstr("To do"));
    click("#tab-pages");
    wait_for(".pager");
    EXPECT_EQ(count("tbody tr"), "50");
    click(".pager button:last-child");
    wait_for_text(".pager", "51 to 60");
    choose("#show", "failed");
    browser.wait_until("document.querySelectorAll('tbody tr').length === 1");
    EXPECT_THAT(browser.text("tbody"), AllOf(HasSubstr("/story-2"), HasSubstr("404 Not found")));

    click("#tab-search");
    fill("form .search", "marmal*");
    browser.press("Enter");
    wait_for_text(".hit mark", "marmalade");
    click(".hit a");
    click(".copy a");
    wait_for_text(".copy", "Nothing here");
    browser.evaluate("history.go(-2)");
    wait_for_text(".hit mark", "marmalade");

    click("#tab-conduct");
    wait_for_text("#verdict", "Every promise was kept");
    fill("form .search", site.url("/story-1"));
    browser.press("Enter");
    wait_for_text("#why", site.url("/story-1"));

    click("#again");
    wait_for_text(".notice code", "--resolve=");
    fill("[name=max-pages]", "60");
    show_plan();
    EXPECT_THAT(browser.text("#plan"), HasSubstr("nothing left to read"));
    expect_clean();
}

TEST_F(AppPage, CrawlingAgainFetchesThePagesAgainAndShowsWhatChanged) {
    Site site({{"/", {"<p>It costs 12 pounds. <a href=/new>More</a>"}}, {"/newer", page()}});
    ASSERT_EQ(app.typed({"crawl", site.url(), "--delay=0"}, "job").status, 0);
    site.route("/", {"<p>It costs 15 pounds. <a href=/newer>More</a>"});
    open("#job?name=job");
    click("#again");
    wait_for("#plan form");
    EXPECT_THAT(browser.text("#plan"), Not(HasSubstr("nothing left to read")));
    start_from_plan();
    wait_until([&] { return site.hits_to("/newer").size() == 1; });
    EXPECT_EQ(site.hits_to("/").size(), 2);
    click("#tab-changes");
    wait_for_text(".changes", "Added");
    wait_for_text(".diff ins", "15");
    EXPECT_EQ(browser.text(".diff del"), "12");
    expect_clean();
}

TEST_F(AppPage, AnArchivedPageRunsNothingAndLoadsNothing) {
    Site site;
    site.route("/", {fmt::format(R"html(<title>&lt;img src=x onerror=alert(1)></title>
<meta http-equiv=refresh content="1; url={0}"><link rel=stylesheet href="{0}">
<link rel=preconnect href="{0}">
<body onload="window.ran = 1"><script>window.ran = 1</script><script src="{0}"></script>
<h1 onclick="window.ran = 1" style="background: url({0})">Plain words</h1>
<img src="{0}" alt="A mill" onerror="window.ran = 1"><iframe src="{0}"></iframe>
<svg onload="window.ran = 1"></svg><a href="javascript:window.ran = 1">Press</a>)html",
                                 site.url("/live"))});
    ASSERT_EQ(app.typed({"crawl", site.url(), "--delay=0", "--max-pages=1"}, "job").status, 0);
    site.forget_hits();

    open("#job?name=job&tab=pages");
    wait_for_text("tbody", "<img src=x onerror=alert(1)>");
    click("tbody a");
    click(".copy h1");
    click(".copy .unstored");
    EXPECT_THAT(browser.text(".copy"),
                AllOf(HasSubstr("Plain words"), HasSubstr("A mill"), Not(HasSubstr("ran"))));
    EXPECT_EQ(count("#main :is(script, img, iframe, link, meta, [style], [onclick])"), "0");
    click(".switcher button:nth-child(3)");
    wait_for_text("#main pre", "<script>window.ran = 1</script>");

    EXPECT_EQ(browser.evaluate("'ran' in window"), "false");
    EXPECT_THAT(site.hits(), IsEmpty());
    expect_clean();
}

TEST_F(AppPage, ACrawlsGapIsMendedByItsButton) {
    Site site({{"/", {"<title>Home</title><p>Hello. <a rel=nofollow href=/hidden>More</a>"}},
               {"/hidden", page()}});
    app.typed({"crawl", site.url(), "--delay=0"}, "job");
    open("#job?name=job");
    wait_for_text("[data-gap=nofollow]", "with “Follow links marked nofollow”");
    click("[data-gap=nofollow] a");
    wait_for("#plan form");
    EXPECT_THAT(browser.text("#plan"), Not(HasSubstr("nothing left to read")));
    start_from_plan();
    wait_for_text("#main", "The crawl is complete");
    EXPECT_EQ(site.hits_to("/hidden").size(), 1);
}

TEST_F(AppPage, DocumentsAndMarkdownAreShownAndBackKeepsTheFilter) {
    const Site site({{"/", page({"/p10", "/p2", "/notes.txt"})},
                     {"/notes.txt", plain("Seven geese")},
                     {"*", {"<title>Jam</title><h1>Jam</h1><p>It is <b>very</b> sweet."}}});
    app.typed({"crawl", site.url(), "--delay=0"}, "job");
    open("#job?name=job&tab=pages");
    fill(".search", "jam");
    browser.wait_until("document.querySelectorAll('tbody tr').length === 2");
    EXPECT_EQ(property("tbody tr", "dataset.key"), site.url("/p2"));
    click("tbody a");
    click(".switcher button:nth-child(2)");
    wait_for_text("#main pre", "It is **very** sweet.");
    browser.evaluate("history.back()");
    EXPECT_EQ(property(".search", "value"), "jam");

    choose(".search", "");
    choose("#show", "documents");
    wait_for_text("tbody", "/notes.txt");
    click("tbody a");
    wait_for_text(".copy", "Seven geese");
    click(".back");
    EXPECT_EQ(property("#show", "value"), "documents");
    expect_clean();
}

TEST_F(AppPage, TwoAuditsAreCompared) {
    const Site live({{"/", {.body = "<title>Our shop</title><h1>Shop</h1>"}}});
    const Site staging({{"/", {.body = "<title>Draft of the shop</title><h1>Shop</h1>"}}});
    app.typed({"audit", live.url(), "--no-render", "--delay=0"}, "live");
    app.typed({"audit", staging.url(), "--no-render", "--delay=0"}, "staging");
    open("#job?name=staging");
    EXPECT_EQ(property("#comparisons a", "textContent"), "live");
    browser.open_url(property("#comparisons a", "href"));
    EXPECT_THAT(browser.text("body"), AllOf(HasSubstr("Our shop"), HasSubstr("Draft of the shop")));
    EXPECT_THAT(browser.accessibility_faults(), IsEmpty());
}

}  // namespace
}  // namespace amble::test
