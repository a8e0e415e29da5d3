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

    /// It first opens the groups that hide the element, from the outermost.
    void click(const std::string& selector) {
        wait_for(selector);
        const std::string closed =
            fmt::format("details:not([open]):has(> :not(summary) :is({})) > summary", selector);
        while (selector.starts_with("[name=") && count(closed) != "0") {
            browser.click(closed);
        }
        browser.click(selector);
    }

    void fill(const std::string& selector, const std::string& text) {
        click(selector);
        browser.evaluate("document.activeElement.select()");
        browser.type(text);
    }

    /// As if a file with these bytes had been chosen.
    void upload(const std::string& flag, const std::string& bytes) {
        click(fmt::format("[name={}]", flag));
        browser.evaluate(fmt::format(
            R"({{ const chosen = new DataTransfer();
                  chosen.items.add(new File([new Uint8Array({})], "chosen.csv"));
                  const picker = document.querySelector("[name={}-file]");
                  picker.files = chosen.files;
                  picker.dispatchEvent(new Event("change"));
                  new Promise(read => picker.addEventListener("input", () => read(true))); }})",
            Json(std::vector<unsigned char>(bytes.begin(), bytes.end())).dump(), flag));
    }

    void choose(const std::string& selector, const std::string& value) {
        wait_for(selector);
        browser.evaluate(
            fmt::format("Object.assign(document.querySelector({}), {{value: {}}})"
                        ".dispatchEvent(new Event('input', {{bubbles: true}}))",
                        Json(selector).dump(), Json(value).dump()));
    }

    std::string property(const std::string& selector, const std::string& name) {
        wait_for(selector);
        return browser.evaluate(
            fmt::format("document.querySelector({}).{}", Json(selector).dump(), name));
    }

    void show_plan() {
        click(".planning > form [type=submit]");
        wait_for("#plan [type=submit]");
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
