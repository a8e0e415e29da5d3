#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include "engine/net/event_loop.hpp"

namespace amble {

/// Lets other threads have an event loop call functions, in the order of their posting.
class Mailbox {
public:
    explicit Mailbox(EventLoop& loop) : wakeup_(loop, [this] { deliver(); }) {}

    /// From any thread.
    void post(std::function<void()> call) {
        std::unique_lock lock(mutex_);
        waiting_.push_back(std::move(call));
        if (waiting_.size() == 1) {
            lock.unlock();
            wakeup_.ring();
        }
    }

    /// Makes the calls that are waiting now, without the loop. For the loop's thread.
    void deliver() {
        std::unique_lock lock(mutex_);
        std::ranges::move(std::exchange(waiting_, {}), std::back_inserter(taken_));
        lock.unlock();
        while (!taken_.empty()) {
            const std::function<void()> call = std::move(taken_.front());
            taken_.pop_front();
            call();
        }
    }

private:
    WakeupEvent wakeup_;
    std::mutex mutex_;
    std::vector<std::function<void()>> waiting_;
    /// Those behind a call that throws are made by the next delivery.
    std::deque<std::function<void()>> taken_;
};

}  // namespace amble
