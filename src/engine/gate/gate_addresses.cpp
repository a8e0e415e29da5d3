// How the gate shares an address among its sites.

#include <algorithm>
#include <utility>

#include "base/hash.hpp"
#include "engine/gate/gate.hpp"
#include "formats/url/domain.hpp"

namespace amble {
namespace {

/// Many a healthy server takes this long over a page.
constexpr Duration least_patience = 3s;

}  // namespace

Gate::AddressId Gate::address_of(const Request& request, Origin& origin) {
    const AddressId unused{static_cast<std::uint32_t>(addresses_.size())};
    const AddressId id = address_ids_.try_emplace(request.address, unused).first->second;
    if (id == unused) {
        addresses_.emplace_back();
    }
    addresses_[id.value].queue.note_user(request.site);
    if (std::exchange(origin.address, id) != id) {
        const std::uint64_t pair = hash64(registrable_domain(request.url.host())) + id.value;
        if (counted_domains_.insert(pair).second) {
            addresses_[id.value].lanes.add_domain();
            due_addresses_.look_at(id);
        }
    }
    return id;
}

void Gate::queue_at_address(SiteId id, Time now) {
    using enum AddressQueue::Standing;
    const Site& site = sites_[id.value];
    const Queued& first = site.queue.front();
    const auto standing = first.request.reads_robots ? unbegun : begun;
    addresses_[first.address.value].queue.push({id, site.hangs ? hanging : standing}, now);
    due_addresses_.look_at(first.address);
}

/// Sends a request for the first site in an address's queue, if a lane is free.
void Gate::serve(AddressId id, Time now) {
    Address& address = addresses_[id.value];
    if (address.queue.empty()) {
        return;
    }
    const auto turn = address.queue.front(address.lanes_at_last_send, now);
    if (!turn) {
        due_addresses_.look_at(id, turn.error());
        return;
    }
    const SiteId site_id = turn->site;
    Site& site = sites_[site_id.value];
    // The site's state may have changed while it was queued.
    if (find_sendable_request(site_id, now) && has_room(site) && site.pace.turn_at(now) == now &&
        site.queue.front().address == id && has_permit(site_id)) {
        if (permits_ && !permits_->may_use(site.queue.front().request.address)) {
            return;
        }
        const std::optional<Time> free_at = address.lanes.free_at(site.pace, quiet_since_);
        if (!free_at || *free_at > now) {
            due_addresses_.look_at(id, free_at.value_or(Time::max()));
            return;
        }
        if (!decided_.empty()) {
            // Retry later: a `Send` queued behind other decisions could be out of date when taken.
            due_addresses_.look_at(id);
            return;
        }
        if (const auto reservation = reserve_turn(site.pace, site.queue.front().request.url, now)) {
            send_first_request(*turn, *reservation);
        }
    }
    address.queue.pop(*turn);
    site.in_address_queue = false;
    due_sites_.look_at(site_id);
    due_addresses_.look_at(id);
}

void Gate::send_first_request(const AddressQueue::Turn& turn,
                              const SharedPace::Reservation& reservation) {
    const SiteId id = turn.site;
    Site& site = sites_[id.value];
    const Queued& first = site.queue.front();
    const Request& request = first.request;
    first.origin->used = first.origin->used || !request.reads_robots;
    if (permits_) {
        permits_->note_sent(id, request.address);
    }
    ++site.open;
    Address& address = addresses_[first.address.value];
    address.lanes.open();
    address.lanes_at_last_send = address.lanes.count(site.pace.policy());
    address.queue.note_sent(turn.standing);
    open_.emplace(request.ticket, Open{id, first.address, request.reads_robots,
                                       request.earlier_tries + 1, turn.standing, reservation});
    decided_.emplace_back(
        Send{request.ticket, address.lanes_at_last_send, patience_for_first_request(site)});
    site.queue.pop_front();
}

std::optional<Duration> Gate::patience_for_first_request(const Site& site) const {
    const Queued& first = site.queue.front();
    const Policy& policy = site.pace.policy();
    const int tries = first.request.reads_robots ? policy.robots_tries : policy.tries_after_failure;
    const Duration patience = std::max(policy.timeout / 4, least_patience);
    // A run's first request goes out before the gate has heard where the other sites are.
    const bool may_be_shared = addresses_[first.address.value].queue.is_shared() ||
                               (origins_.size() == 1 && refill_queue_.size() > 1);
    const bool holds_others_up = may_be_shared && site.pace.at_once() == 1;
    const bool may_be_cut = !site.has_hung && first.request.earlier_tries + 1 < tries;
    return holds_others_up && may_be_cut && patience < policy.timeout ? std::optional(patience)
                                                                      : std::nullopt;
}

}  // namespace amble
