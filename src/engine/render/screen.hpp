#pragma once

#include "engine/render/session.hpp"

namespace amble::render {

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

/// Lays the page out for `screen`. The window stays small, since painting is most of the cost.
void emulate(const Session& session, Screen screen, Viewport viewport);

}  // namespace amble::render
