#pragma once

#include <vector>

#include "cluster/worker/news.hpp"

namespace amble::cluster {

/// Delivers a long run of items to the engine's thread, so many at a time. Call `send` at the end.
template <class Item>
class Parcels {
public:
    using Take = std::function<void(const std::vector<Item>&)>;

    Parcels(const Deliver& deliver, std::size_t size, Take take)
        : deliver_(deliver), size_(size), take_(std::move(take)) {}

    void add(Item item) {
        items_.push_back(std::move(item));
        if (items_.size() >= size_) {
            send();
        }
    }

    void send() {
        if (!items_.empty()) {
            deliver_([take = take_, items = std::exchange(items_, {})] { take(items); });
        }
    }

private:
    const Deliver& deliver_;
    std::size_t size_;
    Take take_;
    std::vector<Item> items_;
};

}  // namespace amble::cluster
