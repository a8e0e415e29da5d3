#include "engine/render/slow_link.hpp"

#include <algorithm>

namespace amble::render {
namespace {

/// A page can keep its first frame waiting for any file, as with a synchronous request.
constexpr Duration longest_wait_for_frame = 2s;

}  // namespace

SlowLink::SlowLink(EventLoop& loop, Duration latency)
    : loop_(loop), latency_(latency), timer_(loop, [this] { advance(); }) {}

void SlowLink::carry(bool waits_for_frame, std::function<void()> deliver) {
    parcels_.push_back({loop_.now(), waits_for_frame, std::move(deliver)});
    timer_.set(loop_.now());
}

void SlowLink::first_frame_was_drawn() {
    has_drawn_ = true;
    timer_.set(loop_.now());
}

Time SlowLink::due(const Parcel& parcel) const {
    return parcel.sent +
           (parcel.waits_for_frame && !has_drawn_ ? longest_wait_for_frame : latency_);
}

void SlowLink::advance() {
    const Time now = loop_.now();
    Time next = Time::max();
    for (auto parcel = parcels_.begin(); parcel != parcels_.end();) {
        if (due(*parcel) <= now) {
            parcel->deliver();
            parcel = parcels_.erase(parcel);
        } else {
            next = std::min(next, due(*parcel++));
        }
    }
    timer_.set(next);
}

}  // namespace amble::render
