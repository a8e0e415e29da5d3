#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/render/experiment.hpp"
#include "engine/render/session.hpp"

namespace amble::render {

/// Records a page's `Timeline` from the browser's trace. Only a trace tells how much of a task's
/// time the thread really ran.
class Tracer {
public:
    /// `started` is called also if the browser will not trace.
    Tracer(const Session& session, std::function<void()> started);

    void handle(const DevTools::Event& event);
    /// `done` gets nothing if the trace is not whole.
    void finish(std::function<void(std::optional<Timeline>)> done);

private:
    struct Entry {
        enum class Kind { task, script, timer_set, timer_fired };

        Kind kind = Kind::task;
        std::pair<int, int> thread;
        Duration start{};
        /// For `timer_set`, the timer's delay.
        Duration length{};
        Duration cpu{};
        int timer = 0;
        std::string url;
    };

    void take(const Json& event);
    void note_initiator(const Json& params);
    Timeline timeline();

    const Session& session_;
    std::function<void(std::optional<Timeline>)> done_;
    std::vector<Entry> entries_;
    StringMap<std::string> initiators_;
    /// The page's process and thread, and when its navigation began by the trace's clock.
    std::optional<std::pair<int, int>> main_thread_;
    Duration origin_{};
};

}  // namespace amble::render
