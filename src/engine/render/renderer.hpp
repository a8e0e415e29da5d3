#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/file.hpp"
#include "engine/net/event_loop.hpp"
#include "engine/render/rendering.hpp"
#include "engine/render/request.hpp"
#include "engine/render/request_policy.hpp"

namespace amble::render {

struct Options {
    /// From `find_browser`.
    Path browser;
    /// What `navigator.userAgent` says.
    std::string user_agent;
    RequestPolicy policy;
    std::size_t tabs = 3;
    /// For one page, from when a tab takes it. Time that its requests wait at the gate is extra.
    Duration timeout = 20s;
    /// The most such extra time for one page.
    Duration max_gate_wait = 5min;
    /// How long the job has stood still so far, such as paused. That time is extra without limit.
    std::function<Duration()> time_held = [] { return Duration(); };
    Bytes max_html = megabytes(10);
    bool mobile = false;
    bool screenshots = false;
};

/// Renders documents in a headless Chromium that has no network of its own. It belongs to the
/// event loop's thread, which it never holds up waiting for a page.
///
/// The browser starts with the first document, and again after a crash. Destroying the renderer
/// ends the browser and drops unfinished pages without a call; do not do that from a callback.
class Renderer {
public:
    /// The error says that the browser cannot be started, so no page will render. Whatever a page
    /// does, it gives a `Rendering`.
    using Done = std::function<void(Result<Rendering>)>;

    Renderer(EventLoop& loop, Options options, Fetch fetch);
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// Queues a document for the next free tab. `done` is called once, later, from the event loop.
    void render(Document document, Done done);
    /// Documents queued or in a tab. The queue holds their bodies, so keep it short.
    std::size_t pending() const;

private:
    class Pool;

    std::unique_ptr<Pool> pool_;
};

}  // namespace amble::render
