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

/// A device's screen, in CSS pixels.
struct Screen {
    int width;
    int height;
    bool is_phone;
};

constexpr Screen desktop_screen{.width = 1280, .height = 800, .is_phone = false};
constexpr Screen phone_screen{.width = 412, .height = 915, .is_phone = true};

constexpr Screen screen_for(const Options& options) {
    return options.mobile ? phone_screen : desktop_screen;
}

enum class Viewport {
    screenful,
    /// Many screens high, as search engines use, so that content which loads on scrolling appears.
    tall,
};

constexpr Viewport viewport_for(const Options& options) {
    return options.scrolls ? Viewport::screenful : Viewport::tall;
}

/// Lays the page out for `screen`. The window stays small, since painting is most of the cost.
void emulate(const Session& session, Screen screen, Viewport viewport);

}  // namespace amble::render
