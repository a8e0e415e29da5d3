#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "engine/net/event_loop.hpp"
#include "engine/render/devtools.hpp"
#include "engine/render/renderer.hpp"

namespace amble::render {

/// What the parts of one renderer share.
struct Context {
    EventLoop& loop;
    Options options;
    Fetch fetch;
    /// Schedules the renderer to check its tabs in a later step of the event loop. Objects are
    /// destroyed only in that step, so that no callback outlives its object.
    std::function<void()> wake;
};

/// The DevTools session of one tab.
struct Session {
    DevTools& devtools;
    std::string id;
    std::string main_frame;

    void call(std::string_view method, const Json& params,
              DevTools::OnAnswer on_answer = {}) const {
        devtools.call(id, method, params, std::move(on_answer));
    }
};

/// The JavaScript world in which pages are read, where they cannot have replaced the DOM's
/// functions.
constexpr std::string_view own_world = "amble";

/// A device's screen, in CSS pixels.
struct Screen {
    int width;
    int height;
    bool is_phone;
    double pixel_ratio = 1;
};

constexpr Screen desktop_screen{.width = 1280, .height = 800, .is_phone = false};
constexpr Screen phone_screen{.width = 412, .height = 915, .is_phone = true};

/// Lighthouse's phone, so that figures can be compared with its own.
constexpr Screen lab_screen{.width = 412, .height = 823, .is_phone = true, .pixel_ratio = 1.75};

constexpr Screen screen_for(const Options& options, Load load) {
    if (load == Load::lab) {
        return lab_screen;
    }
    return options.mobile || load == Load::phone ? phone_screen : desktop_screen;
}

enum class Viewport {
    screenful,
    /// Many screens high, as search engines use, so that content which loads on scrolling appears.
    tall,
    /// A screenful, all of which is painted.
    painted,
};

constexpr Viewport viewport_for(const Options& options, Load load) {
    if (load == Load::lab) {
        return Viewport::painted;
    }
    return options.scrolls ? Viewport::screenful : Viewport::tall;
}

/// Lays the page out for `screen`. The window usually stays small, since painting is most of the
/// cost.
void emulate(const Session& session, Screen screen, Viewport viewport);

/// Has scripts see a phone or a desktop, by its user agent, client hints and touch screen.
/// `version` is the browser's, such as "140.0.7339.80".
void introduce(const Session& session, Screen screen, std::string_view user_agent,
               std::string_view version);

void set_cookies(const Session& session, const Cookies& cookies);

}  // namespace amble::render
