#include "cluster/worker/callback_queue.hpp"

namespace amble::cluster {
namespace {

constexpr std::size_t most_undelivered = 16;

}  // namespace

void CallbackQueue::add(std::function<void()> callback, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (has_room_.wait(lock, stop, [this] { return waiting_.size() < most_undelivered; })) {
        waiting_.push_back(std::move(callback));
        wakeup_.ring();
    }
}

bool CallbackQueue::call_all() {
    std::unique_lock lock(mutex_);
    if (waiting_.empty()) {
        return false;
    }
    const auto due = std::exchange(waiting_, {});
    lock.unlock();
    has_room_.notify_all();
    for (const auto& callback : due) {
        callback();
    }
    return true;
}

}  // namespace amble::cluster
