// report.html in a real Chromium.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "jobs/audit/report/sample_audit.hpp"
#include "support/browser/browser.hpp"
#include "support/files.hpp"

namespace amble::audit {
namespace {

using test::page_html;
using test::SampleAudit;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr auto every_view =
    std::to_array<const char*>({"#findings", "#pages", "#page?url=https://shop.example/",
                                "#structure", "#changes", "#checks", "#overview"});

class ReportPage : public testing::Test {
protected:
    void open(const ReportInput& input, std::string_view route = {}) {
        write_report(file, input);
        browser.open(file, route);
        settle();
    }

    /// Waits for the tables that the view reads.
    void settle() {
        browser.wait_until(
            "document.querySelector('#main > *') && "
            "!document.querySelector('[aria-busy]')");
    }

    template <class Action>
    void change_view(Action action) {
        browser.evaluate("window.viewBefore = document.querySelector('#main > *'), 0");
        action();
        browser.wait_until("!viewBefore.isConnected");
        settle();
    }

    void follow(const std::string& selector) {
        change_view([&] { browser.click(selector); });
    }

    void go_to(std::string_view route) {
        change_view([&] { browser.evaluate(fmt::format("location.hash = '{}'", route)); });
    }

    void choose(std::string_view menu, std::string_view value) {
        browser.evaluate(
            fmt::format("Object.assign(document.querySelector('select[name={}]'), {{value: '{}'}})"
                        ".dispatchEvent(new Event('input', {{bubbles: true}}))",
                        menu, value));
    }

    void search(const std::string& words) {
        browser.evaluate("document.querySelector('.search').select()");
        browser.type(words);
    }

    /// The texts of all that match, with "|" between them.
    std::string texts(std::string_view selector) {
        return browser.evaluate(fmt::format(
            "[...document.querySelectorAll('{}')].map(e => e.textContent).join('|')", selector));
    }

    std::string rows() { return texts("#main tbody th a"); }

    int count(std::string_view selector) {
        return std::stoi(
            browser.evaluate(fmt::format("document.querySelectorAll('{}').length", selector)));
    }

    std::string downloaded_csv() {
        browser.evaluate(
            "URL.createObjectURL = blob => { window.saved = blob; return 'blob:'; };"
            "HTMLAnchorElement.prototype.click = () => {}");
        browser.click(".download");
        return browser.evaluate("saved.text()");
    }

    bool fits_the_window() {
        return browser.evaluate("document.documentElement.scrollWidth <= innerWidth") == "true";
    }

    void TearDown() override {
        EXPECT_THAT(browser.errors(), IsEmpty());
        EXPECT_EQ(browser.requests().size(), 1);
    }

    test::TempDir folder;
    Path file = folder.path() / "report.html";
    test::Browser browser;
    SampleAudit shop = test::small_shop();
};

TEST_F(ReportPage, StartsWithWhatToFixFirstAndShowsACauseOnce) {
    shop.model().audit_context().capped = true;
    ReportInput input = shop.judge();
    input.notices = {{.text = "The audit ended at 8 pages. Raise --max-pages."}};
    open(input);
    EXPECT_EQ(browser.text("h1"), "shop.example");
    EXPECT_THAT(browser.text("#byline"), HasSubstr("Part of the site only"));
    EXPECT_EQ(browser.text("#main .notice"), "The audit ended at 8 pages. Raise --max-pages.");
    EXPECT_EQ(browser.text(".ring"), "25%");
    EXPECT_EQ(texts(".figure"), "2|1|1");
    EXPECT_THAT(texts(".priorities h3"),
                StartsWith("Broken link within the site|Page has no title|"));
    EXPECT_EQ(texts("[data-facet=status] .number"), "6|1|1|0|0");
    EXPECT_EQ(texts("[data-facet=depth] .number"), "1|5|2|0|0");
    EXPECT_EQ(texts("[data-facet=wait] .number"), "6|0|1|0|1");

    follow(".priorities a");
    EXPECT_EQ(browser.text("[open] .reach"), "6 cases on 6 pages");
    EXPECT_EQ(count(".cause"), 1);
    EXPECT_THAT(browser.text(".claim"), HasSubstr("https://shop.example/terms"));
    browser.click(".places .more");
    EXPECT_EQ(texts(".places a"), "/|/shoes/|/boots|/café|/shoes/red|/shoes/blue");

    search("TITLE boots");
    EXPECT_EQ(texts(".title"), "Page has no title");
    choose("severity", "notice");
    EXPECT_EQ(browser.text(".tally"), "Nothing matches.");

    go_to("#checks");
    EXPECT_THAT(texts(".reasons dt"), HasSubstr("only with --external"));
    EXPECT_EQ(count(".outcomes tbody tr"), all_checks().size());
}

TEST_F(ReportPage, SortsAndFiltersThePages) {
    open(shop.judge());
    follow("[data-facet=depth] li:nth-child(3) a");
    EXPECT_EQ(rows(), "/shoes/red|/shoes/blue");
    browser.click(".clear");
    EXPECT_EQ(browser.text(".tally"), "8 pages");

    browser.click("th [value=wait]");
    EXPECT_THAT(rows(), StartsWith("/shoes/red|/shoes/|"));
    browser.click("th [value=wait]");
    EXPECT_THAT(rows(), StartsWith("/boots|"));
    EXPECT_EQ(texts("[aria-sort=ascending]"), "Response");

    browser.click(".switcher [value=content]");
    browser.click("th [value=title]");
    EXPECT_EQ(rows(), "/boots|/shoes/|/shoes/blue|/café|/shoes/red|/|/sale|/terms");
    browser.click("th [value=title]");
    EXPECT_EQ(rows(), "/|/shoes/red|/café|/shoes/blue|/shoes/|/boots|/sale|/terms");

    for (const char* words : {"CAFÉ", "example/caf%c3%a9", "coffee shop"}) {
        search(words);
        EXPECT_EQ(rows(), "/café") << words;
    }
    for (const auto& [words, wanted] : {std::pair{"/shoes/ -red -blue", "/shoes/"},
                                        {"^/shoes/[a-c]", "/shoes/blue"},
                                        {"example/s*e !shoes", "/sale"},
                                        {"re:(", ""}}) {
        search(words);
        EXPECT_EQ(rows(), wanted) << words;
    }
    browser.click(".clear");
    choose("check", "title-missing");
    EXPECT_EQ(rows(), "/boots");
    choose("check", "");
    choose("kind", "outside");
    EXPECT_EQ(rows(), "https://maps.example/");

    choose("kind", "");
    choose("wait", "2000");
    browser.click(".switcher [value=extracted]");
    browser.open(file, browser.evaluate("location.hash"));
    settle();
    EXPECT_EQ(texts("tbody td"), "Price: 90");
    EXPECT_THAT(downloaded_csv(), HasSubstr("\r\n\"https://shop.example/shoes/red\",200,"));
}

TEST_F(ReportPage, OpensAPageAndComesBack) {
    const Path picture = folder.path() / "picture.png";
    browser.save_screenshot(picture);
    ReportInput input = shop.judge();
    input.screenshot = [&](UrlId) { return or_throw(read_file(picture)); };
    open(input, "#pages?q=shoes/");
    follow("tbody th a");
    EXPECT_EQ(texts(".snippet > *"),
              "https://shop.example › shoes|All shoes|Leather, made to last.");
    EXPECT_EQ(texts(".own-issues h3"), "Broken link within the site");
    EXPECT_EQ(texts(".ties th a"), "/|/sale|/terms|/shoes/red|/shoes/blue|/shoes.png");
    EXPECT_EQ(texts(".ties td:last-child"), "Shoes|redirect|Terms|Red|Bluenofollow|A pairimage");
    EXPECT_THAT(texts(".part:has(.ties) > header"),
                StartsWith("Links in1|Other references to it1"));
    EXPECT_EQ(browser.evaluate("location.hash"), "#page?url=https%3A%2F%2Fshop.example%2Fshoes%2F");
    EXPECT_EQ(count(".compared, .screenshot"), 0);

    change_view([&] { browser.evaluate("history.back()"); });
    EXPECT_EQ(browser.evaluate("document.activeElement.textContent"), "/shoes/");
    follow("tbody tr:nth-child(2) a");
    EXPECT_THAT(browser.text(".page-head"), HasSubstr("/ › /shoes/"));
    EXPECT_THAT(texts(".differs td"), StartsWith("Loading|Red shoes|None|Red|"));
    EXPECT_EQ(texts(".diff del"), "unknown");
    EXPECT_EQ(texts(".diff ins"), "90");
    EXPECT_THAT(texts(".ties td"), HasSubstr("Also in blueadded by a script"));
    browser.wait_until("document.querySelector('.screenshot').naturalWidth === 1280");

    go_to("#page?url=https://shop.example/nowhere");
    EXPECT_EQ(browser.text("#main"), "There is no such page.");
}

TEST_F(ReportPage, DrawsTheSiteByClicksAndByFolders) {
    open(shop.judge(), "#structure");
    EXPECT_EQ(texts(".levels span"), "Start page|1 click|2 clicks");
    EXPECT_EQ(count(".block"), 8);
    EXPECT_EQ(texts(".branches td:nth-child(2)"), "3|1|1|1|1");
    follow(".limb .limb a");
    EXPECT_EQ(rows(), "/shoes/red|/shoes/blue");
    browser.click(".switcher [value=folders]");
    follow("tbody a");
    EXPECT_EQ(rows(), "red|blue");
    follow("tbody a");
    EXPECT_EQ(browser.text("h2"), "Red shoes");
}

TEST_F(ReportPage, CountsNoClickForARedirect) {
    SampleAudit sample;
    sample.add({.path = "/", .status = 302, .location = "/en/"});
    sample.add({.path = "/en/", .html = page_html("Home", "<a href=old>Old</a>")});
    sample.add({.path = "/en/old", .status = 301, .location = "/en/new"});
    sample.add({.path = "/en/new", .status = 301, .location = "/en/old"});
    sample.add({.path = "/lost", .html = page_html("Lost", "")});
    open(sample.judge(), "#structure");
    EXPECT_EQ(texts(".levels span"), "Start page|1 click");
    EXPECT_EQ(texts(".block > :first-child"), "/en/|/en/old|/en/new");
    EXPECT_THAT(browser.text("figcaption"), HasSubstr("leaves out 1 page"));
}

TEST_F(ReportPage, SaysWhatIsNewAndWhatWasFixed) {
    ReportInput input = shop.judge();
    open(input);
    EXPECT_THAT(browser.text("#tabs"), Not(HasSubstr("Changes")));

    Comparison comparison{.previous_at = input.started_at - std::chrono::days(7),
                          .not_rechecked = 3};
    for (const Finding& finding : input.results.findings) {
        comparison.is_new.push_back(input.model.href(finding.url).ends_with("/boots"));
    }
    comparison.fixed = {
        {"retired-check", Severity::notice, "https://shop.example/old", "It was odd."},
        {"title-missing", Severity::error, "https://shop.example/", "No title."},
        {"title-missing", Severity::error, "https://shop.example/shoes/", "No title."},
    };
    comparison.pages.changes = {{"/boots", "title", std::string("Boots"), nullptr}};
    input.comparison = comparison;
    open(input);
    EXPECT_EQ(texts(".progress .badge"), "3 cases fixed|2 new");
    follow(".progress a");
    EXPECT_EQ(texts(".stats div:not(:first-child) dd"), "2|3|7");
    EXPECT_EQ(texts("[data-check] .places a"), "/boots");
    EXPECT_EQ(texts(".fixed .title"), "Page has no title|retired-check");
    EXPECT_EQ(texts(".changed tbody tr > *"), "/boots|Title|Boots|none");
    browser.click(".fixed summary");
    EXPECT_EQ(texts(".fixed .places a"), "/|/shoes/");
    EXPECT_THAT(browser.text("#main .notice"), StartsWith("3 cases"));
}

TEST_F(ReportPage, WorksByKeyboardInTheDarkOnAPhoneAndOnPaper) {
    open(shop.judge());
    const std::string focused = "document.activeElement.textContent";
    for (const char* key : {"Tab", "Enter", "Tab"}) {
        browser.press(key);
    }
    EXPECT_THAT(browser.evaluate(focused), StartsWith("2Errors"));
    change_view([&] { browser.press("2"); });
    for (const char* key : {"j", "j", "j", "k", "Enter"}) {
        browser.press(key);
    }
    EXPECT_EQ(texts("[open] .title"), "Broken link within the site|Page has no title");
    change_view([&] { browser.press("3"); });
    for (const char* key : {"/", "b", "l", "u", "Enter"}) {
        browser.press(key);
    }
    change_view([&] { browser.press("Enter"); });
    EXPECT_EQ(browser.text("h2"), "blue shoes");

    const std::string background = "getComputedStyle(document.body).backgroundColor";
    const std::string light = browser.evaluate(background);
    browser.set_color_scheme(test::ColorScheme::dark);
    EXPECT_NE(browser.evaluate(background), light);

    browser.set_viewport(360, 800);
    for (const char* route : every_view) {
        go_to(route);
        EXPECT_TRUE(fits_the_window()) << route;
    }

    browser.set_media(test::Media::print);
    browser.evaluate("dispatchEvent(new Event('beforeprint'))");
    EXPECT_EQ(browser.evaluate(background), "rgb(255, 255, 255)");
    EXPECT_THAT(texts("#paper h2"), testing::EndsWith("|Structure|Findings|Pages|Not measured"));
    EXPECT_EQ(count("#paper [open] .places a"), 9);
    EXPECT_EQ(count("#paper .pages tbody tr"), 8);
    browser.evaluate("dispatchEvent(new Event('afterprint'))");
    EXPECT_EQ(count("#paper *"), 0);
}

TEST_F(ReportPage, ASitesTextStaysText) {
    const std::string hostile = "=1+1 </script><img src=x onerror=alert(1)><b>";
    const std::string escaped =
        "=1+1 &lt;/script>&lt;img src=x onerror=alert(1)>&lt;b>" + std::string(120, 'W');
    const std::string body =
        fmt::format(R"(<h1>{0}</h1><a href="/%E2%80%AEgone">{0}</a>)", escaped);
    const std::string head = fmt::format(R"html(<meta name="description" content="{}">
        <link rel="canonical" href="javascript:alert(1)">)html",
                                         escaped);
    SampleAudit sample({}, {"heading=h1"});
    sample.add(
        {.path = "/", .html = page_html("Plain", ""), .rendered = page_html(escaped, body, head)});
    sample.add({.path = "/%E2%80%AEgone", .status = 404});
    ReportInput input = sample.judge();
    input.notices = {{.text = hostile}};
    input.comparison = {.fixed = {{hostile, Severity::error, "javascript:alert(1)", hostile}}};
    input.screenshot = [](UrlId) { return "<svg onload=alert(1)>"; };

    open(input);
    browser.set_viewport(360, 800);
    for (const std::string_view route : every_view) {
        go_to(route);
        browser.evaluate("dispatchEvent(new Event('beforeprint'))");
        if (route != "#checks" && route != "#structure") {
            EXPECT_THAT(texts("#main"), HasSubstr(hostile)) << route;
        }
        EXPECT_EQ(count("img, b, svg:not(.bar), [href^=javascript]"), 0) << route;
        EXPECT_TRUE(fits_the_window()) << route;
    }
    go_to("#pages");
    EXPECT_EQ(rows(), "/|/%E2%80%AEgone");
    EXPECT_THAT(downloaded_csv(), AllOf(HasSubstr("\"'=1+1 </script>"), Not(HasSubstr("\"=1+1"))));
}

TEST_F(ReportPage, ShowsEveryViewOfAnAuditThatReadNothing) {
    SampleAudit sample;
    open(sample.judge());
    EXPECT_EQ(browser.text(".health"), "No page was read");
    for (const char* route : every_view) {
        go_to(route);
        EXPECT_THAT(browser.text("#main"),
                    AllOf(Not(IsEmpty()), Not(HasSubstr("NaN")), Not(HasSubstr("undefined"))));
    }
}

TEST_F(ReportPage, ShowsNoGreenForASiteThatCannotBeIndexed) {
    SampleAudit sample({"title-missing"});
    sample.add({.path = "/", .html = page_html("Home", "", "<meta name=robots content=noindex>")});
    open(sample.judge());
    EXPECT_EQ(browser.text(".health > :last-child strong"), "Cannot be indexed");
    for (const char* route : every_view) {
        go_to(route);
        EXPECT_EQ(count(".tone-good"), 0) << route;
    }
}

TEST_F(ReportPage, HasSegmentsAndLabFiguresAndKnowsThatRobotsTxtWasRead) {
    using namespace std::chrono_literals;
    Model& model = shop.model();
    model.add_robots({.url = Url::parse("https://shop.example/robots.txt").value(), .status = 200});
    model.set_measurement(
        {}, {.speed = LabSpeed{.lcp = 3100ms, .lcp_element = {"img.hero"}, .cls = 0.3}});
    ReportInput input = shop.judge();
    input.segment_names = {"shoes"};
    input.segment_of = [&](UrlId id) { return model.href(id).contains("/shoes/") ? "shoes" : ""; };
    open(input);
    EXPECT_EQ(texts(".lab tbody td"), "3.1 simg.hero|0.30|0 ms");
    EXPECT_EQ(texts(".segments td:nth-child(2)"), "3|5");
    follow(".segments a");
    EXPECT_EQ(rows(), "/shoes/|/shoes/red|/shoes/blue");
    go_to("#pages?kind=unfetched");
    EXPECT_EQ(rows(), "/shoes.png");
}

TEST_F(ReportPage, SaysSoIfTheFileWasCutShort) {
    write_report(file, shop.judge());
    const std::string whole = or_throw(read_file(file));
    replace_file(file, whole.substr(0, whole.rfind("<script")));
    browser.open(file);
    settle();
    EXPECT_THAT(browser.text("#main"), HasSubstr("could not be read"));
}

TEST_F(ReportPage, KeepsTheDocumentSmallForALargeSite) {
    SampleAudit large = test::large_shop(5'000);
    open(large.judge());
    EXPECT_GT(count("script[type$=gzip]"), 0);
    EXPECT_EQ(texts(".priorities .reach"), "5,051 cases on 5,051 pages");
    for (const char* route : every_view) {
        go_to(route);
        EXPECT_LT(count("*"), 3'000) << route;
    }

    go_to("#pages");
    browser.click("th [value=wait]");
    EXPECT_THAT(rows(), StartsWith("/section-49/item-4999|"));
    browser.click(".next");
    EXPECT_EQ(browser.text(".tally"), "101 to 200 of 5,052 pages");
    EXPECT_THAT(rows(), StartsWith("/section-48/item-4899|"));
    browser.open(file, browser.evaluate("location.hash"));
    settle();
    EXPECT_EQ(browser.text(".tally"), "101 to 200 of 5,052 pages");
    browser.evaluate("dispatchEvent(new Event('beforeprint'))");
    EXPECT_EQ(count("#paper .pages tbody tr"), 5'052);
    browser.evaluate("dispatchEvent(new Event('afterprint'))");
    choose("status", "4xx");
    follow("tbody a");
    EXPECT_EQ(texts(".part:has(.ties) > header"), "Links in5,051");
}

}  // namespace
}  // namespace amble::audit
