#include <gmock/gmock.h>

#include "support/browser/browser.hpp"
#include "support/files.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

TEST(BrowserSupport, DrivesALocalPage) {
    const TempDir dir;
    const Path page = dir.write("a page.html", R"html(<!doctype html>
        <style>@media print { h1 { display: none } }</style><h1>Before</h1>
        <div style="height: 3000px"></div>
        <button onclick="document.querySelector('h1').append('!')">Go</button><input>
        <script src="lost.js"></script><script>missing()</script>)html");
    Browser browser;
    browser.open(page, "#top");
    EXPECT_EQ(browser.evaluate("location.hash"), "#top");
    EXPECT_EQ(browser.evaluate("Promise.resolve([1, true])"), "[1,true]");
    EXPECT_THROW(browser.click("table"), std::runtime_error);
    EXPECT_THAT(browser.requests(), ElementsAre(EndsWith("a%20page.html"), EndsWith("/lost.js")));
    EXPECT_THAT(browser.errors(), ElementsAre(HasSubstr("lost.js"), HasSubstr("missing is not")));

    browser.click("button");
    browser.press("Tab");
    browser.type("ab");
    browser.press("c");
    browser.press("Shift+Tab");
    browser.press("Enter");
    EXPECT_EQ(browser.text("h1"), "Before!!");
    EXPECT_EQ(browser.evaluate("document.querySelector('input').value"), "abc");

    browser.set_viewport(400, 300);
    browser.set_color_scheme(ColorScheme::dark);
    browser.set_media(Media::print);
    browser.wait_until("innerWidth == 400");
    EXPECT_EQ(browser.evaluate("matchMedia('(prefers-color-scheme: dark)').matches"), "true");
    EXPECT_EQ(browser.evaluate("document.querySelector('h1').checkVisibility()"), "false");

    browser.save_screenshot(dir.path() / "shot.png");
    EXPECT_TRUE(or_throw(read_file(dir.path() / "shot.png")).starts_with("\x89PNG"));
}

}  // namespace
}  // namespace amble::test
