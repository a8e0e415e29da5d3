#include "engine/loop/congestion_window.hpp"

#include <algorithm>

namespace amble {
namespace {

constexpr double smallest_window = 2;
constexpr std::size_t shortest_round = 8;
/// Shares of the timeout.
constexpr double least_tolerance = 1.0 / 8;
constexpr double most_tolerance = 1.0 / 2;
/// A large file takes long on any line.
constexpr Bytes largest_sample = megabytes(2);
/// Slow replies are put down to the line only if so many sites had them, and they were no trickle.
constexpr std::size_t sites_of_a_congestion = 4;
constexpr Bytes size_of_a_congestion = kilobytes(64);
constexpr Duration cautious_after_a_cut = 10s;

}  // namespace

Time CongestionWindow::Slot::counts_until() const {
    return opened_at + std::max<Duration>(1s, is_receiving ? timeout * 3 / 4 : 0s);
}

Time CongestionWindow::room_at() const {
    return counted_until_.size() < size() ? Time::min()
                                          : counted_until_[counted_until_.size() - size()];
}

void CongestionWindow::add(const Slot& slot) {
    const Time until = slot.counts_until();
    counted_until_.insert(std::ranges::upper_bound(counted_until_, until), until);
    receiving_ += slot.is_receiving ? 1 : 0;
}

void CongestionWindow::remove(const Slot& slot) {
    counted_until_.erase(std::ranges::lower_bound(counted_until_, slot.counts_until()));
    receiving_ -= slot.is_receiving ? 1 : 0;
}

CongestionWindow::Slot CongestionWindow::open(Duration timeout, Time now) {
    // The window is full of requests whose servers are silent, and the line is idle.
    if (counted_until_.size() >= size() && receiving_ * 4 < size() &&
        now > cut_at_ + cautious_after_a_cut) {
        ++size_;
    }
    const Slot slot{now, timeout};
    add(slot);
    return slot;
}

void CongestionWindow::note_head(Slot& slot) {
    remove(slot);
    slot.is_receiving = true;
    add(slot);
}

double CongestionWindow::tolerance() const {
    return std::clamp(2 * idle_transit_, least_tolerance, most_tolerance);
}

void CongestionWindow::close(const Slot& slot, const std::optional<Sample>& sample, Time now) {
    const bool is_in_use = counted_until_.size() * 2 >= size();
    remove(slot);
    // What was sent before a cut says nothing of the window since.
    if (!sample || slot.opened_at < cut_at_ || sample->size > largest_sample) {
        return;
    }
    round_.push_back(to_seconds(sample->transit) / to_seconds(slot.timeout));
    if (round_.back() > tolerance()) {
        slow_size_ += sample->size;
        if (slow_sites_.size() < sites_of_a_congestion &&
            std::ranges::count(slow_sites_, sample->site) == 0) {
            slow_sites_.push_back(sample->site);
        }
    } else if (is_in_use) {
        size_ += is_starting_ ? 1 : 1.0 / 8;
    }
    if (round_.size() >= std::max(shortest_round, size() / 4)) {
        end_round(now);
    }
}

void CongestionWindow::end_round(Time now) {
    const auto middle = round_.begin() + ((std::ssize(round_) - 1) / 2);
    std::ranges::nth_element(round_, middle);
    const double median = *middle;
    idle_transit_ = std::min(idle_transit_, median);
    const double in_use = std::min(size_, static_cast<double>(counted_until_.size() + 1));
    if (median > tolerance() && in_use <= smallest_window) {
        idle_transit_ = median;
        is_starting_ = true;
    } else if (median > tolerance()) {
        size_ = std::max(in_use * std::min(0.5, tolerance() / median), smallest_window);
        is_starting_ = false;
        cut_at_ = now;
        if (slow_sites_.size() >= sites_of_a_congestion && slow_size_ >= size_of_a_congestion) {
            congested_at_ = now;
        }
    }
    round_.clear();
    slow_sites_.clear();
    slow_size_ = {};
}

}  // namespace amble
