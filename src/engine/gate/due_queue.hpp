#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <queue>
#include <vector>

#include "base/time.hpp"

namespace amble {

/// A priority queue of keys by due time: the earliest first, and ties in the order added.
template <class Key>
class DueQueue {
public:
    /// Does nothing if `key` is already due by then.
    void look_at(Key key, Time when = Time::min()) {
        if (key.value >= due_.size()) {
            due_.resize(key.value + 1, Time::max());
        }
        if (when >= due_[key.value]) {
            return;
        }
        due_[key.value] = when;
        if (when == Time::min()) {
            at_once_.push_back(key);
        } else {
            heap_.push({when, asked_++, key});
        }
    }

    std::optional<Key> take_due(Time now) {
        if (!at_once_.empty()) {
            const Key key = at_once_.front();
            at_once_.pop_front();
            due_[key.value] = Time::max();
            return key;
        }
        while (!heap_.empty() && heap_.top().when <= now) {
            const Entry entry = heap_.top();
            heap_.pop();
            // The entry is stale if its key was rescheduled for an earlier time.
            if (due_[entry.key.value] == entry.when) {
                due_[entry.key.value] = Time::max();
                return entry.key;
            }
        }
        return std::nullopt;
    }

    Time earliest() const {
        if (!at_once_.empty()) {
            return Time::min();
        }
        return heap_.empty() ? Time::max() : heap_.top().when;
    }

private:
    struct Entry {
        Time when;
        std::uint64_t order;
        Key key;

        bool operator>(const Entry& other) const {
            return when != other.when ? when > other.when : order > other.order;
        }
    };

    /// Most keys are due at once, and bypass the heap.
    std::deque<Key> at_once_;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap_;
    std::vector<Time> due_;
    std::uint64_t asked_ = 0;
};

}  // namespace amble
