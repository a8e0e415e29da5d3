#include "engine/gate/address_queue.hpp"

#include <algorithm>

namespace amble {
namespace {

constexpr int most_begun_in_a_row = 3;
/// Ten times the usual timeout, so hanging sites take a tenth of a single lane's time at most.
constexpr Duration longest_wait_of_the_hanging = 200s;

}  // namespace

void AddressQueue::note_user(SiteId site) {
    first_user_ = first_user_.value_or(site);
    if (site != first_user_ && !crowd_) {
        crowd_ = std::make_unique<Crowd>();
    }
}

bool AddressQueue::empty() const {
    return begun_.empty() && (!crowd_ || (crowd_->unbegun.empty() && crowd_->hanging.empty()));
}

std::list<SiteId>& AddressQueue::line_of(Standing standing) {
    if (!crowd_ || standing == Standing::begun) {
        return begun_;
    }
    return standing == Standing::unbegun ? crowd_->unbegun : crowd_->hanging;
}

void AddressQueue::push(Turn turn, Time now) {
    if (crowd_ && turn.standing == Standing::hanging && crowd_->hanging.empty()) {
        crowd_->hanging_since = now;
    }
    line_of(turn.standing).push_back(turn.site);
}

std::expected<AddressQueue::Turn, Time> AddressQueue::front(int lanes, Time now) const {
    const bool any_is_unbegun = crowd_ && !crowd_->unbegun.empty();
    Time hanging_at = Time::max();
    if (crowd_ && !crowd_->hanging.empty()) {
        if (crowd_->hanging_open == 0) {
            hanging_at = crowd_->hanging_since + longest_wait_of_the_hanging;
        }
        if (begun_.empty() && !any_is_unbegun) {
            hanging_at = std::min(hanging_at, crowd_->needed_until);
        }
        if (crowd_->hanging_open < lanes / 4 || hanging_at <= now) {
            return Turn{crowd_->hanging.front(), Standing::hanging};
        }
    }
    if (any_is_unbegun && (begun_.empty() || crowd_->begun_in_a_row >= most_begun_in_a_row)) {
        return Turn{crowd_->unbegun.front(), Standing::unbegun};
    }
    if (!begun_.empty()) {
        return Turn{begun_.front(), Standing::begun};
    }
    return std::unexpected(hanging_at);
}

void AddressQueue::pop(const Turn& turn) {
    line_of(turn.standing).pop_front();
}

void AddressQueue::note_sent(Standing standing) {
    if (!crowd_) {
        return;
    }
    if (standing == Standing::hanging) {
        ++crowd_->hanging_open;
    } else if (standing == Standing::begun) {
        crowd_->begun_in_a_row = std::min(crowd_->begun_in_a_row + 1, most_begun_in_a_row);
    } else {
        crowd_->begun_in_a_row = 0;
    }
}

void AddressQueue::note_ended(Standing standing, std::optional<Time> back_at, Time now) {
    if (!crowd_) {
        return;
    }
    if (standing == Standing::hanging) {
        --crowd_->hanging_open;
        crowd_->hanging_since = now;
    }
    crowd_->needed_until = std::max(crowd_->needed_until, back_at.value_or(Time()));
}

}  // namespace amble
