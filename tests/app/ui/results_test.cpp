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
    click(".more-options summary");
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
    ASSERT_EQ(
        app.typed({"crawl", site.url(), "--delay=0", "--max-pages=60", "--timeout=50s"}, "job")
            .status,
        0);
    open();
    click("a.job");
    wait_for_text(".job-head", "Reached its limit");
    EXPECT_THAT(browser.text("#sites tbody"), HasSubstr("To do"));
    click("#tab-pages");
    wait_for(".pager");
    EXPECT_EQ(count("tbody tr"), "50");
    click(".pager button:last-child");
    wait_for_text(".pager", "51 to 60");
    click("#only-failed");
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
    wait_for_text(".notice code", "--timeout=50s");
    wait_for_text("#plan", "nothing left to read");
    expect_clean();
}

TEST_F(AppPage, CrawlingAgainFetchesThePagesAgain) {
    const Site site({{"/", page()}});
    ASSERT_EQ(app.typed({"crawl", site.url(), "--delay=0"}, "job").status, 0);
    open("#job?name=job");
    click("#again");
    wait_for("#plan form");
    EXPECT_THAT(browser.text("#plan"), Not(HasSubstr("nothing left to read")));
    start_from_plan();
    wait_until([&] { return site.hits_to("/").size() == 2; });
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
    click(".switcher button:nth-child(2)");
    wait_for_text("#main pre", "<script>window.ran = 1</script>");

    EXPECT_EQ(browser.evaluate("'ran' in window"), "false");
    EXPECT_THAT(site.hits(), IsEmpty());
    expect_clean();
}

TEST_F(AppPage, EveryViewFitsAPhoneNamesItsControlsAndFollowsTheTheme) {
    const Site site(endless_routes());
    ASSERT_EQ(app.typed({"crawl", site.url(), "--delay=0", "--max-pages=3"}, "job").status, 0);
    browser.set_viewport(360, 700);
    for (const auto& [route, sign] : std::vector<std::pair<std::string, std::string>>{
             {"#jobs", "a.job"},
             {"#new", "#plan"},
             {"#new?again=job", "#plan form"},
             {"#excluded", ".empty"},
             {"#job?name=job", ".chart"},
             {"#job?name=job&tab=pages", "tbody"},
             {"#job?name=job&tab=search", ".empty"},
             {"#job?name=job&tab=conduct", "#verdict"},
             {"#page?job=job&url=" + site.url("/"), ".copy"}}) {
        open(route);
        wait_for(sign);
        EXPECT_EQ(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), "true")
            << route;
        EXPECT_EQ(browser.evaluate(
                      "[...document.querySelectorAll('a, button, input, select, textarea')]"
                      ".filter(e => !(e.ariaLabel || e.labels?.length || e.textContent)).length"),
                  "0")
            << route;
        expect_clean();
    }
    const std::string background = "getComputedStyle(document.body).backgroundColor";
    EXPECT_EQ(browser.evaluate(background), "rgb(246, 247, 249)");
    browser.set_color_scheme(ColorScheme::dark);
    EXPECT_EQ(browser.evaluate(background), "rgb(15, 18, 23)");
}

}  // namespace
}  // namespace amble::test
