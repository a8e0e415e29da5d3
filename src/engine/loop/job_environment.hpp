#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/id.hpp"
#include "engine/loop/coordinator.hpp"
#include "engine/loop/observer.hpp"
#include "engine/loop/run_context.hpp"
#include "engine/loop/run_totals.hpp"
#include "engine/loop/scheduler.hpp"
#include "engine/loop/thread_pool.hpp"
#include "engine/net/event_loop.hpp"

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
    /// The site gets no further refill in this run.
    virtual void site_was_left(SiteId /*site*/) {}
    /// Whether the URL is on a site of the job's own, though no page has been asked for there yet.
    virtual bool is_in_scope(const Url& /*url*/) const { return false; }
    /// If not, trouble at the operator's end fails its requests like any other.
    virtual bool waits_out_outages() const { return true; }
};

/// All that the engine offers a running job. The job's main class takes this, and hands each of its
/// parts only the narrower interfaces that the part needs.
class JobEnvironment : public RunContext, public Scheduler {
public:
    virtual Coordinator& coordinator() = 0;
    virtual EventLoop& loop() = 0;
    /// For a job's own slow work. The run does not end while there is any.
    virtual ThreadPool& thread_pool() = 0;

    /// What the run has warned of `--cookies`: that a login has ended, or never held.
    virtual const std::vector<std::string>& login_warnings() const = 0;

    /// A run does this by itself at least once a second, and at its end.
    virtual void commit() = 0;
    /// The number of the visit or audit that this run is part of, for the archives' notes.
    virtual void set_round(std::int64_t round) = 0;
};

}  // namespace amble
