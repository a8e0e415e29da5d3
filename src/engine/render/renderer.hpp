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

/// A page that still grows after it was scrolled to its end so often is taken to be endless.
constexpr int most_scrolls = 50;

struct Options {
    /// From `find_browser`.
    Path browser;
    /// What `navigator.userAgent` says. On a phone it is added to a phone's own words.
    std::string user_agent;
    RequestPolicy policy;
    std::size_t tabs = 3;
    /// Per page, from when a tab takes it. Time that its requests wait at the gate is added.
    Duration timeout = 20s;
    /// The most time that waiting at the gate can add for one page.
    Duration max_gate_wait = 5min;
    /// The total time that the job has been paused or held. It extends deadlines without limit.
    std::function<Duration()> time_held = [] { return Duration(); };
    Bytes max_html = megabytes(10);
    bool mobile = false;
    bool screenshots = false;
    /// Scrolls through the page on a screen of the usual size, as a reader would. Otherwise the
    /// screen is as tall as a search engine's, and stays where it is.
    bool scrolls = false;
    bool measures_overflow = true;
    /// For `Rendering::marked_html`.
    bool marks_style = false;
};

/// Renders documents in a headless Chromium that has no network of its own. It runs on the event
/// loop's thread, and never blocks it.
///
/// The browser starts with the first document, and again after a crash. Destroying the renderer
/// ends the browser and drops unfinished pages without calling `done`; never do so in a callback.
class Renderer {
public:
    /// An error means that the browser cannot be started, so no page will render. A page that hangs
    /// or crashes still gives a `Rendering`.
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
