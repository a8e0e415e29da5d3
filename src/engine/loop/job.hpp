#pragma once

#include "base/id.hpp"
#include "engine/loop/observer.hpp"

namespace amble {

/// Decides what to fetch, and what a reply means. The engine calls it on its own thread.
class Job {
public:
    virtual ~Job() = default;

    /// The site has room, and `Scheduler::want` was called for it: submit its next task, if any.
    virtual void refill(SiteId site) = 0;
    /// Fills in `done`, `queued` and `failed`.
    virtual void count(Progress& progress) const = 0;
    /// Whether it waits for something other than its tasks, such as a timer.
    virtual bool is_busy() const { return false; }
};

}  // namespace amble
