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

}  // namespace amble::render
