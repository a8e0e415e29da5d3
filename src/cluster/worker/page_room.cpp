#include "cluster/worker/page_room.hpp"

#include <algorithm>

namespace amble::cluster {
namespace {

constexpr std::uint64_t least_asked = 50;
constexpr Duration wait_after_no = 250ms;
constexpr Duration kept_unused = 1s;

}  // namespace

PageRoom::PageRoom(std::optional<std::uint64_t> max_pages) : max_pages_(max_pages) {
    if (max_pages) {
        quota_.room = 0;
    }
}

void PageRoom::ask_if_short(std::size_t waiting, Time now, SyncRequest& wanted) {
    if (!quota_.room || now < may_ask_at_ || is_at_limit()) {
        return;
    }
    const std::uint64_t spare = *quota_.room - quota_.reserved;
    if (waiting > spare || spare < spent_lately_) {
        wanted.room = std::max<std::uint64_t>({least_asked, waiting, 2 * spent_lately_});
        may_ask_at_ = Time::max();
    }
}

bool PageRoom::take(std::uint64_t granted, Time now) {
    const std::uint64_t more = granted - std::exchange(granted_, granted);
    quota_.room = quota_.room.value_or(0) + more;
    may_ask_at_ = more > 0 ? now : now + wait_after_no;
    last_needed_ = more > 0 ? now : last_needed_;
    return more > 0;
}

std::uint64_t PageRoom::settle_up(std::size_t waiting, Time now) {
    if (!quota_.room) {
        return 0;
    }
    spent_lately_ = quota_.spent - std::exchange(spent_, quota_.spent);
    if (spent_lately_ > 1) {
        last_needed_ = now;
    }
    if (waiting == 0 && now - last_needed_ >= kept_unused) {
        given_back_ += *quota_.room - quota_.reserved;
        quota_.room = quota_.reserved;
        spent_lately_ = 0;
    }
    return quota_.spent + given_back_;
}

}  // namespace amble::cluster
