#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <stop_token>

#include "engine/net/event_loop.hpp"

namespace amble::cluster {

/// Functions that another thread has for the engine's to call, in order.
class CallbackQueue {
public:
    explicit CallbackQueue(EventLoop& loop) : wakeup_(loop, [] {}) {}

    /// Waits while many are undelivered, so that a large site never lies in memory whole.
    void add(std::function<void()> callback, const std::stop_token& stop);
    /// For the engine's thread. False if there were none.
    bool call_all();

private:
    std::mutex mutex_;
    std::condition_variable_any has_room_;
    std::deque<std::function<void()>> waiting_;
    WakeupEvent wakeup_;
};

}  // namespace amble::cluster
