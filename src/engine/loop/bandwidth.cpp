#include "engine/loop/bandwidth.hpp"

#include <algorithm>

namespace amble {
namespace {

/// A run of tiny robots.txt files must not let a burst of whole pages out.
constexpr Bytes least_estimate = kilobytes(32);
/// How much unused time may be made up for, since the loop never wakes exactly on time.
constexpr Duration most_made_up = 20ms;

}  // namespace

Duration Bandwidth::time_for(Bytes size) const {
    const double seconds = static_cast<double>(size.count) / static_cast<double>(a_second_->count);
    return std::chrono::ceil<Duration>(std::chrono::duration<double>(seconds));
}

Bytes Bandwidth::start(Time now) {
    if (!a_second_) {
        return {};
    }
    const Bytes estimate = std::max(usual_size_, least_estimate);
    paid_until_ = std::max(paid_until_, now - most_made_up) + time_for(estimate);
    return estimate;
}

void Bandwidth::finish(Bytes estimate, Bytes received, Time now) {
    if (!a_second_) {
        return;
    }
    paid_until_ =
        std::max(paid_until_, now - most_made_up) + time_for(received) - time_for(estimate);
    usual_size_ = {((usual_size_.count * 7) + received.count) / 8};
}

}  // namespace amble
