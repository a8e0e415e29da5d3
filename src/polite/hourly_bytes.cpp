#include "polite/hourly_bytes.hpp"

#include <algorithm>

namespace amble {

void HourlyBytes::add(Time at, Bytes bytes) {
    const std::int64_t slot = at.time_since_epoch() / slot_length;
    if (slot > newest_) {
        const std::int64_t passed = std::min(slot - newest_, std::ssize(slots_));
        std::shift_right(slots_.begin(), slots_.end(), passed);
        std::fill_n(slots_.begin(), passed, Bytes{});
        newest_ = slot;
    }
    slots_.front() += bytes;
}

Time HourlyBytes::below_at(Bytes cap) const {
    Bytes sum;
    Time slot_end((newest_ + 1) * slot_length);
    for (const Bytes bytes : slots_) {
        sum += bytes;
        if (sum >= cap) {
            return slot_end + 1h;
        }
        slot_end -= slot_length;
    }
    return {};
}

}  // namespace amble
