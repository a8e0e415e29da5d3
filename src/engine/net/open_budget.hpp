#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/time.hpp"

namespace amble {

/// Limits how many requests or lookups are open. One that has been open for a second costs little
/// but its socket, so it counts only towards a higher limit: slow peers hold nobody else up.
class OpenBudget {
public:
    OpenBudget(std::size_t most_fresh, std::size_t most) : most_fresh_(most_fresh), most_(most) {}

    /// When another may open, unless one closes first.
    Time room_at() const {
        if (opened_.size() >= most_) {
            return Time::max();
        }
        return opened_.size() < most_fresh_ ? Time::min()
                                            : opened_[opened_.size() - most_fresh_] + 1s;
    }

    /// `now` must never go back.
    void open(Time now) { opened_.push_back(now); }
    void close(Time opened_at) { opened_.erase(std::ranges::lower_bound(opened_, opened_at)); }

    std::size_t most() const { return most_; }

private:
    std::size_t most_fresh_;
    std::size_t most_;
    std::vector<Time> opened_;
};

}  // namespace amble
