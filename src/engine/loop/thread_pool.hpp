#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/bytes.hpp"
#include "engine/net/event_loop.hpp"

namespace amble {

/// Threads for decoding, parsing and compressing. All calls come from the event loop's thread.
class ThreadPool {
public:
    struct Work {
        /// On a worker thread. What it throws is thrown again by the event loop.
        std::function<void()> run;
        /// Afterwards, on the event loop's thread.
        std::function<void()> then;
        /// The memory that it holds while it waits.
        Bytes size;
    };

    explicit ThreadPool(EventLoop& loop);
    ~ThreadPool();

    void add(Work work);
    /// Hands over what was added. Waking a thread costs as much as a small page, so work goes in
    /// batches, one for each turn of the event loop.
    void start_added();

    /// Ends the threads, once the work that they have begun is done. No other work is ever run.
    void close();

    /// The queue is bounded by sending no request while this is false.
    bool has_room() const;
    bool is_idle() const { return unfinished_ == 0; }

private:
    struct Done {
        Work work;
        std::exception_ptr failure;
    };

    void serve();
    void collect();

    std::vector<Work> added_;
    std::size_t unfinished_ = 0;
    Bytes held_;
    WakeupEvent wakeup_;

    std::mutex mutex_;
    std::condition_variable has_work_;
    std::deque<Work> waiting_;
    std::vector<Done> done_;
    bool is_closing_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace amble
