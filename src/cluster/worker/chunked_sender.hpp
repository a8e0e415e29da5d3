#pragma once

#include <vector>

#include "cluster/worker/messages.hpp"

namespace amble::cluster {

/// Delivers a long run of items to the engine's thread, so many at a time. Call `send` at the end.
template <class Item>
class ChunkedSender {
public:
    using Take = std::function<void(const std::vector<Item>&)>;

    ChunkedSender(const Dispatch& dispatch, std::size_t size, Take take)
        : dispatch_(dispatch), size_(size), take_(std::move(take)) {}

    void add(Item item) {
        items_.push_back(std::move(item));
        if (items_.size() >= size_) {
            send();
        }
    }

    void send() {
        if (!items_.empty()) {
            dispatch_([take = take_, items = std::exchange(items_, {})] { take(items); });
        }
    }

private:
    const Dispatch& dispatch_;
    std::size_t size_;
    Take take_;
    std::vector<Item> items_;
};

}  // namespace amble::cluster
