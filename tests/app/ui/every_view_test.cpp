// Each view of the app and the reports, on the demo's results.

#include "app/ui/app_page.hpp"

namespace amble::test {
namespace {

using testing::IsEmpty;

struct View {
    std::string route;
    /// It is there once the view is whole.
    std::string sign;
};

class EveryView : public AppPage {
protected:
    EveryView() { app.amble.expect(0, {"demo", "--no-render"}); }

    static std::vector<View> views() {
        return {{"#jobs", "a.job"},
                {"#new", "#plan"},
                {"#new?again=demo.watch.amble", "#plan form"},
                {"#excluded", ".empty"},
                {"#job?name=demo.crawl.amble", "[data-gap]"},
                {"#job?name=demo.audit.amble", "#comparisons"},
                {"#job?name=demo.watch.amble", "#feed"},
                {"#job?name=demo.watch.amble&tab=changes", ".diff"},
                {"#job?name=demo.crawl.amble&tab=pages", "tbody"},
                {"#job?name=demo.crawl.amble&tab=search&words=mill", ".hit"},
                {"#job?name=demo.crawl.amble&tab=conduct", "#verdict"},
                {"#job?name=demo.crawl.amble&tab=upkeep", "#remove"},
                {"#page?job=demo.crawl.amble&url=http://127.0.0.1:8418/walks/", ".copy"}};
    }

    void show(const View& view) {
        open(view.route);
        wait_for(view.sign);
        browser.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)");
    }

    void expect_accessible_in_both_themes(const std::string& where) {
        for (const ColorScheme scheme : {ColorScheme::dark, ColorScheme::light}) {
            browser.set_color_scheme(scheme);
            EXPECT_THAT(browser.accessibility_faults(), IsEmpty()) << where;
        }
    }
};

TEST_F(EveryView, PassesAxeAndKeepsItsControlsOnAPhonesScreenInLargeText) {
    for (const View& view : views()) {
        browser.set_viewport(1280, 800);
        show(view);
        expect_clean();
        expect_accessible_in_both_themes(view.route);
        browser.set_viewport(360, 700);
        browser.evaluate("document.documentElement.style.fontSize = '150%'");
        EXPECT_EQ(browser.evaluate(
                      "[...document.querySelectorAll('#main, a, button, input, select, textarea')]"
                      ".filter(e => e.getBoundingClientRect().right > innerWidth)"
                      ".map(e => e.outerHTML.slice(0, 99))"),
                  "[]")
            << view.route;
    }
    const std::string background = "getComputedStyle(document.body).backgroundColor";
    EXPECT_EQ(browser.evaluate(background), "rgb(246, 247, 249)");
    browser.set_color_scheme(ColorScheme::dark);
    EXPECT_EQ(browser.evaluate(background), "rgb(15, 18, 23)");
}

TEST_F(EveryView, OfTheReportsPassesAxe) {
    const std::string page = "#page?url=http://127.0.0.1:8418/walks/ridge";
    for (const auto& [job, parts] : std::vector<std::pair<std::string, Arguments>>{
             {"crawl", {""}},
             {"watch", {""}},
             {"audit", {"", "#findings", "#pages", "#structure", "#checks", page}}}) {
        open(fmt::format("#job?name=demo.{}.amble", job));
        const std::string report = property("#report", "href");
        for (const std::string& part : parts) {
            browser.open_url(report + part);
            wait_for("main > :not(noscript)");
            expect_accessible_in_both_themes(job + part);
        }
    }
}

}  // namespace
}  // namespace amble::test
