// changes.html in a real Chromium. With AMBLE_SCREENSHOTS naming a folder, pictures are left there.

#include <gmock/gmock.h>

#include <cstdlib>

#include "jobs/watch/digest/visits.hpp"
#include "support/browser/browser.hpp"
#include "support/files.hpp"

namespace amble {
namespace {

using test::busy_visit;
using test::quiet_visit;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// Twelve visits: the newest is busy, two have a little news, and the oldest is the baseline.
VisitHistory fortnight() {
    VisitHistory history{.visits = {busy_visit(12)}};
    for (int number = 11; number >= 1; --number) {
        history.visits.push_back(quiet_visit(number));
    }
    history.visits[4].problems = {{.site = "shop.example", .detail = "timed out after 20 s"}};
    history.visits[5].changes = {test::edited("https://docs.example/limits", "Rate limits",
                                              "Up to 600 requests a minute.\n",
                                              "Up to 300 requests a minute.\n")};
    return history;
}

class ChangesPage : public testing::Test {
protected:
    void open(const VisitHistory& history, std::string_view fragment = {}) {
        browser.open(folder.write("changes.html", render_changes_page(history)), fragment);
    }

    /// The texts of all that match, with "|" between them.
    std::string texts(std::string_view selector) {
        return browser.evaluate(fmt::format(
            "[...document.querySelectorAll('{}')].map(e => e.textContent).join('|')", selector));
    }

    int count(std::string_view selector) {
        return std::stoi(
            browser.evaluate(fmt::format("document.querySelectorAll('{}').length", selector)));
    }

    void search(const std::string& words) {
        browser.press("Escape");
        browser.click("#search");
        browser.type(words);
    }

    bool fits_the_window() {
        return browser.evaluate("document.documentElement.scrollWidth <= innerWidth") == "true";
    }

    void photograph(const char* name) {
        // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment.
        if (const char* pictures = std::getenv("AMBLE_SCREENSHOTS")) {
            browser.save_screenshot(Path(pictures) / name);
        }
    }

    void TearDown() override {
        EXPECT_THAT(browser.errors(), IsEmpty());
        EXPECT_EQ(browser.requests().size(), 1);
    }

    test::TempDir folder;
    test::Browser browser;
};

TEST_F(ChangesPage, ShowsTheTimelineWithASharedEditOnce) {
    open({});
    EXPECT_EQ(browser.text("#timeline"), "No visit has ended yet.");

    open(fortnight());
    EXPECT_EQ(browser.text("h1"), "Changes on shop.example and docs.example");
    EXPECT_EQ(
        texts("#visit-12 .title"),
        "Plans and pricing|Data retention|https://docs.example/handbook.pdf|"
        "Opening our Lisbon office|Getting started|Designer|Winter sale|The same edit on 6 pages");
    EXPECT_EQ(texts("del"), "12|90|are|0100");
    EXPECT_EQ(texts("ins"), "15|30|may be|0199");
    EXPECT_THAT(browser.text("#visit-12 .problem"),
                AllOf(HasSubstr("docs.example: 4 pages failed to load"), HasSubstr("HTTP 503")));
    EXPECT_THAT(texts(".uneventful"), AllOf(HasSubstr("in 3 visits"), HasSubstr("in 5 visits")));
    EXPECT_THAT(browser.text("#visit-1"), HasSubstr("Baseline"));

    browser.click(".shared .more");
    EXPECT_EQ(count(".shared .pages a"), 6);
    browser.click("#visit-7 summary");
    EXPECT_EQ(texts("#visit-7 ins"), "300");
}

TEST_F(ChangesPage, FiltersByKindSiteAndText) {
    open(fortnight());
    browser.click(".chip[value=gone]");
    browser.click(".chip[value=moved]");
    EXPECT_EQ(texts(".title"), "Getting started|Designer");
    EXPECT_EQ(count(".problem"), 0);

    EXPECT_EQ(texts("#site option"), "All sites|docs.example|shop.example");
    browser.evaluate("document.querySelector('#site').focus()");
    browser.press("ArrowDown");
    EXPECT_EQ(texts(".title"), "Getting started");
    browser.click("#clear");
    browser.click(".chip[value=problem]");
    EXPECT_EQ(browser.text("#status"), "Found 2 problems.");

    search("MINUTE 300");
    EXPECT_EQ(texts(".title"), "Rate limits");
    search("café");
    EXPECT_EQ(texts(".title"), "Opening our Lisbon office");
    search("0199 careers");
    EXPECT_EQ(texts(".pages a"), "https://www.shop.example/careers");
    search("zebra");
    EXPECT_EQ(browser.text("#status"), "Nothing matches.");
    EXPECT_EQ(count(".visit"), 0);
}

TEST_F(ChangesPage, NarrowsToOnePageKeepsThatInItsAddressAndPrintsAll) {
    VisitHistory history = fortnight();
    PageChange minor =
        test::edited("https://docs.example/limits/old", "Old limits", "Shop now\n", "Store now\n");
    minor.weight = Weight::minor;
    minor.evidence = "all f-1:a f+1:b";
    minor.is_folded = true;
    history.visits[5].changes.insert(history.visits[5].changes.begin(), minor);
    open(history, "#q=limits");
    EXPECT_EQ(texts(".title"), "Rate limits|Old limits");
    EXPECT_EQ(texts("[open] .title"), "Rate limits");
    browser.click("button.only");
    EXPECT_EQ(texts(".title"), "Rate limits");
    EXPECT_EQ(browser.evaluate("location.hash"), "#q=https%3A%2F%2Fdocs.example%2Flimits");
    browser.click("#clear");
    browser.evaluate("dispatchEvent(new Event('beforeprint'))");
    EXPECT_EQ(count("details:not([open]), .more"), 0);
    EXPECT_EQ(texts("#visit-7 ins"), "300|Store");
}

TEST_F(ChangesPage, WorksByKeyboardInBothThemesAndOnAPhone) {
    open(fortnight());
    browser.set_viewport(1280, 1700);
    photograph("light.png");
    const std::string background = "getComputedStyle(document.body).backgroundColor";
    const std::string light = browser.evaluate(background);
    browser.set_color_scheme(test::ColorScheme::dark);
    EXPECT_NE(browser.evaluate(background), light);
    photograph("dark.png");
    browser.evaluate("document.querySelector('#theme').focus()");
    browser.press("ArrowDown");
    EXPECT_EQ(browser.evaluate(background), light);

    open(fortnight());
    browser.set_viewport(360, 1700);
    EXPECT_TRUE(fits_the_window());
    photograph("phone.png");

    for (const char* key : {"j", "j", "j", "k", "Enter"}) {
        browser.press(key);
    }
    EXPECT_EQ(texts("[open] .title"), "Plans and pricing|The same edit on 6 pages");
    browser.press("/");
    browser.press("j");
    EXPECT_EQ(browser.evaluate("document.activeElement.value"), "j");
}

TEST_F(ChangesPage, ASitesTextStaysText) {
    open({.visits = {test::hostile_visit()}});
    browser.evaluate(
        "document.querySelectorAll('details:not([open]) summary').forEach(s => s.click())");
    for (const char* place : {"h1", ".title", ".problem", "td.text.ins", "#site"}) {
        EXPECT_THAT(texts(place), HasSubstr("</script><img src=x onerror=alert(1)>")) << place;
    }
    EXPECT_EQ(count("img, b"), 0);
    EXPECT_EQ(count("script"), 2);
    EXPECT_THAT(browser.evaluate("[...document.links].map(a => a.protocol)"),
                Not(HasSubstr("javascript")));
    browser.set_viewport(360, 800);
    EXPECT_TRUE(fits_the_window());
}

TEST_F(ChangesPage, StaysSmallWithAHundredThousandChanges) {
    Digest digest = test::flooded_visit(50'000);
    for (int i = 1; i < 50'000; ++i) {
        digest.changes.push_back(
            {.url = fmt::format("https://shop.example/new/{}", i), .kind = ChangeKind::added});
    }
    open({.visits = {std::move(digest)}});
    photograph("flood.png");
    EXPECT_LT(std::filesystem::file_size(folder.path() / "changes.html"), 1'000'000);
    EXPECT_LT(count("*"), 1'000);
    EXPECT_THAT(browser.text(".capped"), HasSubstr("holds 5,000 of the 100,000 changes"));
    EXPECT_EQ(texts(".shared .title"), "The same edit on 50,000 pages");
    browser.click(".entries > .more");
    EXPECT_EQ(count("details"), 225);
    browser.click(".chip[value=gone]");
    EXPECT_EQ(texts(".title"), "https://shop.example/last");
}

TEST_F(ChangesPage, ALinkReachesAnOldVisit) {
    VisitHistory history{.earlier_visits = 5};
    for (int number = 60; number > 5; --number) {
        history.visits.push_back(busy_visit(number));
    }
    open(history, "#visit-30");
    EXPECT_GT(count("#visit-30 [open]"), 0);
    EXPECT_EQ(count("#visit-6"), 0);
    browser.evaluate("location.hash = '#visit-6'");
    browser.wait_until("document.querySelector('#visit-6')?.getBoundingClientRect().top < 200");
    EXPECT_THAT(browser.text("#timeline > .notice"), HasSubstr("leaves out 5 earlier visits"));
}

}  // namespace
}  // namespace amble
