#include "results/results.hpp"
#include "support/browser/browser.hpp"

namespace amble::test {
namespace {

using CrawlReport = Results;

TEST_F(CrawlReport, ItsFiguresAreTheCrawls) {
    site.route("/", page({"/a", "/moved", "/lost", "/locked"}));
    site.route("/a", {.body = "<html lang=fi>1", .headers = {{"X-Robots-Tag", "noai"}}});
    site.route("/moved", redirect("/a"));
    site.route("/locked", {.status = 403});
    crawl();
    const Json figures = Json::parse(amble.expect(0, {"report", "--json"}).out);
    EXPECT_EQ(figures["pages"], 5);
    EXPECT_EQ(figures["requests"], 6);
    EXPECT_EQ(figures["dead_links"], 1);
    EXPECT_THAT(column(figures["answers"], "count"), ElementsAre(2, 1, 1, 1, 0));
    EXPECT_THAT(column(figures["depths"], "count"), ElementsAre(1, 4));
    EXPECT_THAT(column(figures["languages"], "label"), Contains("Finnish"));
    EXPECT_THAT(column(figures["wishes"], "label"), ElementsAre("noai"));
    int served = 0;
    for (const Json& step : figures["timeline"]) {
        served += step["served"].get<int>();
    }
    EXPECT_EQ(served, 3);
}

TEST_F(CrawlReport, WorksOfflineInBothThemesAndASitesTextStaysText) {
    fan_out(20, {.status = 404});
    site.route("/0", {.type = "text/<img src=x onerror=alert(1)>"});
    crawl();
    const Path report = amble.workspace() / "report.html";
    EXPECT_EQ(amble.expect(0, {"report"}).out, report.string() + "\n");

    Browser browser;
    browser.open(report);
    EXPECT_EQ(browser.text("h1"), site.address());
    EXPECT_EQ(browser.evaluate("document.images.length"), "0");
    EXPECT_EQ(browser.evaluate("document.querySelector('.plot rect').getBBox().height > 0"),
              "true");
    const std::string shown = "document.querySelectorAll('tbody tr:not([hidden])').length";
    EXPECT_EQ(browser.evaluate(shown), "15");
    browser.click("button.more");
    EXPECT_EQ(browser.evaluate(shown), "19");
    browser.click(".filter");
    browser.type("/17");
    EXPECT_EQ(browser.evaluate(shown), "1");

    const std::string colour = "getComputedStyle(document.body).backgroundColor";
    const std::string light = browser.evaluate(colour);
    browser.set_color_scheme(ColorScheme::dark);
    EXPECT_NE(browser.evaluate(colour), light);
    browser.set_viewport(360, 700);
    EXPECT_EQ(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), "true");
    EXPECT_THAT(browser.errors(), IsEmpty());
    EXPECT_THAT(browser.requests(), SizeIs(1));
}

TEST_F(CrawlReport, ACrawlThatGotNothingHasOneToo) {
    site.route("/robots.txt", {.status = 500});
    crawl({}, 3);
    EXPECT_THAT(amble.expect(0, {"report", "--output", "-"}).out,
                HasSubstr("Sites that were left"));
    amble.expect(0, {"publish", "public"});
}

}  // namespace
}  // namespace amble::test
