#include "engine/loop/thread_pool.hpp"

#include <algorithm>

namespace amble {
namespace {

constexpr std::size_t most_unfinished = 256;
/// Finished work holds its results too, so threads wait for the event loop to take them.
constexpr std::size_t most_uncollected = 64;
constexpr Bytes most_held = megabytes(32);
/// The event loop's one thread cannot keep more than this busy.
constexpr unsigned most_threads = 8;

}  // namespace

ThreadPool::ThreadPool(EventLoop& loop) : wakeup_(loop, [this] { collect(); }) {
    // Two at least, so that one huge page does not hold up all the others.
    const unsigned count = std::clamp(std::thread::hardware_concurrency(), 2U, most_threads);
    for (unsigned i = 0; i < count; ++i) {
        threads_.emplace_back([this] { serve(); });
    }
}

ThreadPool::~ThreadPool() {
    close();
}

void ThreadPool::close() {
    {
        const std::scoped_lock lock(mutex_);
        is_closing_ = true;
    }
    has_work_.notify_all();
    threads_.clear();
}

void ThreadPool::add(Work work) {
    ++unfinished_;
    held_ += work.size;
    added_.push_back(std::move(work));
}

void ThreadPool::start_added() {
    if (added_.empty()) {
        return;
    }
    {
        const std::scoped_lock lock(mutex_);
        std::ranges::move(added_, std::back_inserter(waiting_));
    }
    added_.size() == 1 ? has_work_.notify_one() : has_work_.notify_all();
    added_.clear();
}

bool ThreadPool::has_room() const {
    return unfinished_ < most_unfinished && held_ < most_held;
}

void ThreadPool::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        has_work_.wait(lock, [this] {
            return is_closing_ || (!waiting_.empty() && done_.size() < most_uncollected);
        });
        if (is_closing_) {
            return;
        }
        Done done{std::move(waiting_.front())};
        waiting_.pop_front();
        lock.unlock();
        try {
            done.work.run();
        } catch (...) {
            done.failure = std::current_exception();
        }
        lock.lock();
        done_.push_back(std::move(done));
        if (done_.size() == 1) {
            lock.unlock();
            wakeup_.ring();
            lock.lock();
        }
    }
}

void ThreadPool::collect() {
    std::vector<Done> batch;
    {
        const std::scoped_lock lock(mutex_);
        batch.swap(done_);
    }
    if (batch.size() >= most_uncollected) {
        has_work_.notify_all();
    }
    for (const Done& done : batch) {
        --unfinished_;
        held_ -= done.work.size;
        if (done.failure) {
            std::rethrow_exception(done.failure);
        }
        done.work.then();
    }
}

}  // namespace amble
