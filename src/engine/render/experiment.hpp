#pragma once

#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/time.hpp"

namespace amble::render {

/// How a page is to be measured. Its scripts run in a JavaScript world of their own, which the page
/// cannot reach.
struct Experiment {
    /// Runs before the page's own scripts. For the `Timeline` it must call
    /// `console.timeStamp('amble ' + performance.now())`.
    std::string observer;
    /// Evaluated in turn once the page has settled. Each has the whole timeout.
    std::vector<std::string> questions;
    /// Each of the page's files arrives so long after it is asked for. One that does not hold up
    /// the first frame also waits for that frame, so that the order is the same on a busy machine.
    Duration latency{};
};

/// What a page's main thread did. Times count from the start of the navigation.
struct Timeline {
    struct Task {
        Duration start{};
        Duration end{};
        /// The time that the thread really ran, which other programs do not lengthen.
        Duration cpu{};
        /// The URL of the script that ran longest in it, if it is known.
        std::string script;
    };

    struct Timer {
        Duration fired{};
        Duration delay{};
    };

    /// Both in order.
    std::vector<Task> tasks;
    std::vector<Timer> timers;
    /// For a URL that the page asked for: the URL of the document, style sheet, script or redirect
    /// that made it do so.
    StringMap<std::string> initiators;
};

}  // namespace amble::render
