#include "engine/gate/hourly_bytes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace amble {
namespace {

float rounded_up(Bytes bytes) {
    const auto nearest = static_cast<float>(bytes.count);
    return static_cast<std::uint64_t>(nearest) < bytes.count
               ? std::nextafter(nearest, std::numeric_limits<float>::max())
               : nearest;
}

}  // namespace

void HourlyBytes::add(Time at, Bytes bytes) {
    const std::int64_t slot = at.time_since_epoch() / slot_length;
    if (const std::int64_t passed = slot - newest_; passed > std::ssize(earlier_)) {
        *this = {};
    } else if (passed > 0) {
        std::shift_right(earlier_.begin(), earlier_.end(), passed);
        *std::fill_n(earlier_.begin(), passed - 1, 0.0F) =
            rounded_up(std::exchange(in_newest_, {}));
    }
    newest_ = std::max(newest_, slot);
    in_newest_ += bytes;
}

Time HourlyBytes::below_at(Bytes cap) const {
    Bytes sum = in_newest_;
    Time slot_end((newest_ + 1) * slot_length);
    for (const float bytes : earlier_) {
        if (sum >= cap) {
            break;
        }
        sum += Bytes{static_cast<std::uint64_t>(bytes)};
        slot_end -= slot_length;
    }
    return sum >= cap ? slot_end + 1h : Time();
}

}  // namespace amble
