#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"

namespace amble::test {

enum class ColorScheme { light, dark };
enum class Media { screen, print };

/// One tab of a real Chromium, for tests of amble's own pages. Each call waits until it is done,
/// and throws `std::runtime_error` if it cannot be. Starting takes a second or two.
class Browser {
public:
    Browser();
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser();

    /// Loads a file afresh, with `fragment` (such as "#pages") after its URL.
    void open(const Path& file, std::string_view fragment = {});
    /// The same for a server on the test's loopback.
    void open_url(const std::string& url);

    /// The value of a JavaScript expression, awaited if it is a promise. A string comes as it is,
    /// anything else as JSON: "3", "true", "[1,2]".
    std::string evaluate(const std::string& expression);
    /// Returns once `expression` is truthy.
    void wait_until(const std::string& expression);
    /// The visible text of the first element that matches.
    std::string text(const std::string& selector);

    /// Scrolls to the first element that matches, and clicks its middle with the mouse.
    void click(const std::string& selector);
    /// A key as `KeyboardEvent.key` names it, after any modifiers: "Enter", "/", "Shift+Tab".
    void press(std::string_view key);
    /// Enters text where the focus is.
    void type(const std::string& text);

    /// In CSS pixels. It starts at 1280 by 800.
    void set_viewport(int width, int height);
    void set_color_scheme(ColorScheme scheme);
    void set_media(Media media);

    /// Since the page was opened: exceptions, console errors, failed loads, CSP violations and
    /// dialogs, which are dismissed.
    std::vector<std::string> errors();
    /// The URLs asked for since the page was opened, its own first, without `data:` URLs.
    std::vector<std::string> requests();

    /// What axe-core finds wrong with the page as it stands: each rule's id, and its first place.
    std::vector<std::string> accessibility_faults();

    /// Writes a PNG of the viewport.
    void save_screenshot(const Path& file);

private:
    class Session;

    std::unique_ptr<Session> session_;
    ColorScheme scheme_ = ColorScheme::light;
    Media media_ = Media::screen;
};

}  // namespace amble::test
