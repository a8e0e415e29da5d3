#include "engine/loop/disk_watch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace amble {
namespace {

/// Left free for the last commit and for other programs; an eighth of a disk that is small.
constexpr Bytes most_kept_free = megabytes(128);
constexpr Bytes longest_journal = megabytes(256);

Bytes what_is_left(Bytes whole, Bytes used) {
    return whole - std::min(whole, used);
}

}  // namespace

void DiskWatch::measure(std::size_t open) {
    if (state_ != State::fine) {
        return;
    }
    waits_for_reader_ = workspace_.is_held_by_reader(longest_journal);
    grown_ = {};
    room_ = Bytes::unlimited();
    const Bytes expected = usual_size_ * open;
    std::error_code unknown;
    if (const auto disk = std::filesystem::space(workspace_.folder(), unknown);
        !unknown && disk.capacity > 0) {
        available_ = {disk.available};
        room_ =
            what_is_left(available_, std::min(most_kept_free, Bytes{disk.capacity / 8}) + expected);
    }
    if (room_ == Bytes{}) {
        state_ = State::nearly_full;
    } else if (limit_) {
        room_ = std::min(room_, what_is_left(*limit_, workspace_.size() + expected + usual_size_));
        state_ = room_ == Bytes{} ? State::at_limit : State::fine;
    }
}

bool DiskWatch::grow(Bytes archived, Bytes content) {
    usual_size_ = {(usual_size_.count + archived.count) / 2};
    grown_ += archived + content;
    return state_ == State::fine && grown_ * 4 >= room_;
}

Error DiskWatch::complaint() const {
    return cannot_do(fmt::format("the disk of {} is nearly full: {} of space is left",
                                 workspace_.folder().string(), format_bytes(available_)),
                     "free some, and run the same command again; nothing was lost")
        .error();
}

}  // namespace amble
