#pragma once

#include <expected>
#include <string_view>

#include "engine/loop/task.hpp"
#include "engine/render/rendering.hpp"

namespace amble {

/// What the browser made of a page, or why it was not tried.
using RenderResult = std::expected<render::Rendering, std::string_view>;

/// A job's part in the page pipeline. `examine` reads the page, and `answered` records it.
class PageTask : public Task {
public:
    using Task::Task;

    /// Whether the reply is to be rendered, if it is a page and the pipeline has a browser.
    virtual bool wants_rendering() const { return false; }
    /// Called on the engine's thread. `examine` follows, a second time if the pipeline made the
    /// request: what is archived depends on the page as it was served.
    // NOLINTNEXTLINE(performance-unnecessary-value-param): an override keeps it.
    virtual void rendered(RenderResult /*result*/) {}
};

}  // namespace amble
