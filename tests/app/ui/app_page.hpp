#pragma once

#include <gmock/gmock.h>

#include "app/ui/running_app.hpp"
#include "support/browser/browser.hpp"

namespace amble::test {

/// The web app in a real Chromium, used as a person would use it.
class AppPage : public testing::Test {
protected:
    void open(const std::string& route = {}) { browser.open_url(app.url() + route); }

    void wait_for(const std::string& selector) {
        browser.wait_until(fmt::format("document.querySelector({})", Json(selector).dump()));
    }

    void wait_for_text(const std::string& selector, const std::string& words) {
        browser.wait_until(
            fmt::format("[...document.querySelectorAll({})].some(e => e.textContent.includes({}))",
                        Json(selector).dump(), Json(words).dump()));
    }

    void click(const std::string& selector) {
        wait_for(selector);
        browser.click(selector);
    }

    void fill(const std::string& selector, const std::string& text) {
        click(selector);
        browser.evaluate("document.activeElement.select()");
        browser.type(text);
    }

    bool has_focus(const std::string& selector) {
        return browser.evaluate(fmt::format("document.activeElement.matches({})",
                                            Json(selector).dump())) == "true";
    }

    void tab_to(const std::string& selector) {
        wait_for(selector);
        for (int presses = 0; presses < 40 && !has_focus(selector); ++presses) {
            browser.press("Tab");
        }
        ASSERT_TRUE(has_focus(selector)) << selector;
    }

    void confirm() {
        click("dialog [type=submit]");
        browser.wait_until("!document.querySelector('dialog')");
    }

    void start_from_plan() {
        click("#plan [type=submit]");
        wait_for(".job-head");
    }

    std::string count(const std::string& selector) {
        return browser.evaluate(
            fmt::format("document.querySelectorAll({}).length", Json(selector).dump()));
    }

    /// No error, and no request to anywhere but the app.
    void expect_clean() {
        EXPECT_THAT(browser.errors(), testing::IsEmpty());
        EXPECT_THAT(browser.requests(), testing::Each(testing::StartsWith(app.origin())));
    }

    RunningApp app;
    Browser browser;
};

}  // namespace amble::test
