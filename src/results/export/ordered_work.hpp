#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "base/bytes.hpp"

namespace amble {

/// Does work on all cores, and hands its results over in the order in which it was added. Only a
/// few pieces are under way at a time, so memory does not grow with their number.
class OrderedWork {
public:
    /// Runs on the thread that adds the work.
    using Delivery = std::function<void()>;
    /// Runs on any thread. What it throws is thrown again when its turn comes.
    using Work = std::function<Delivery()>;

    explicit OrderedWork(unsigned threads = std::thread::hardware_concurrency());
    /// Drops what has not been delivered.
    ~OrderedWork();

    /// First delivers earlier work, if too much is under way. `size` is that of its input.
    void add(Work work, Bytes size);
    /// Delivers all the rest.
    void finish();

private:
    struct Pending {
        std::future<Delivery> result;
        Bytes size;
    };

    void serve();
    void deliver_oldest();

    std::size_t most_pending_;
    std::deque<Pending> pending_;
    Bytes pending_size_;

    std::mutex mutex_;
    std::condition_variable has_work_;
    std::deque<std::packaged_task<Delivery()>> waiting_;
    bool is_closing_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace amble
