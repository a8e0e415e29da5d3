#include "results/export/ordered_work.hpp"

#include <algorithm>

namespace amble {

OrderedWork::OrderedWork(unsigned threads) : most_pending_(std::size_t{8} * std::max(threads, 1U)) {
    while (threads_.size() < std::max(threads, 1U)) {
        threads_.emplace_back([this] { serve(); });
    }
}

OrderedWork::~OrderedWork() {
    {
        const std::scoped_lock lock(mutex_);
        is_closing_ = true;
    }
    has_work_.notify_all();
}

void OrderedWork::add(Work work, Bytes size) {
    constexpr Bytes most_pending_size = megabytes(32);
    while (!pending_.empty() &&
           (pending_.size() >= most_pending_ || pending_size_ + size > most_pending_size)) {
        deliver_oldest();
    }
    std::packaged_task<Delivery()> task(std::move(work));
    pending_.push_back({task.get_future(), size});
    pending_size_ += size;
    {
        const std::scoped_lock lock(mutex_);
        waiting_.push_back(std::move(task));
    }
    has_work_.notify_one();
}

void OrderedWork::finish() {
    while (!pending_.empty()) {
        deliver_oldest();
    }
}

void OrderedWork::deliver_oldest() {
    Pending oldest = std::move(pending_.front());
    pending_.pop_front();
    pending_size_ = pending_size_ - oldest.size;
    oldest.result.get()();
}

void OrderedWork::serve() {
    while (true) {
        std::unique_lock lock(mutex_);
        has_work_.wait(lock, [this] { return is_closing_ || !waiting_.empty(); });
        if (is_closing_) {
            return;
        }
        std::packaged_task<Delivery()> task = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        task();
    }
}

}  // namespace amble
