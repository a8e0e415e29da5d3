#pragma once

#include <vector>

#include "engine/gate/due_queue.hpp"
#include "engine/loop/scheduler.hpp"
#include "engine/net/event_loop.hpp"

namespace amble::crawl {

/// Sites that wait out a long delay with their next URL still on disk. A request that waits at the
/// gate holds a few kilobytes, which a million sites cannot each have.
class RestingSites {
public:
    RestingSites(Scheduler& scheduler, EventLoop& loop);

    /// False if the site's next request is due soon. Otherwise it is woken shortly before it is
    /// due.
    bool let_rest(SiteId site);
    void forget(SiteId site);
    bool is_resting(SiteId site) const {
        return site.value < is_resting_.size() && is_resting_[site.value];
    }
    bool any() const { return count_ > 0; }

private:
    void wake_due();

    Scheduler& scheduler_;
    EventLoop& loop_;
    DueQueue<SiteId> due_;
    std::vector<bool> is_resting_;
    std::size_t count_ = 0;
    EventLoop::Timer timer_;
};

}  // namespace amble::crawl
