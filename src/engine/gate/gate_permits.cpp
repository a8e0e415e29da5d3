#include <algorithm>

#include "engine/gate/gate.hpp"

namespace amble {

Gate::Use Gate::use_of(SiteId site) const {
    const Site& own = sites_[site.value];
    return {own.open > 0, !own.queue.empty(), own.pace.memory().last_end};
}

Gate::Use Gate::use_of(AddressKey address) const {
    const Address& own = addresses_[address_ids_.at(address).value];
    return {own.lanes.is_open(), !own.queue.empty(), own.lanes.last_end()};
}

void Gate::take_over(SiteId site, const PaceHandover& pace, Time now) {
    Site& own = sites_[site.value];
    own.handed_delay = pace.keeps_crawl_delay ? pace.memory.crawl_delay : 0s;
    // A Crawl-delay that this machine has read still applies, whatever the other machine knew.
    take_crawl_delay(own);
    own.pace.take_over(pace, now);
    if (const auto why = own.pace.has_failed()) {
        leave(site, *why);
    }
    look_again(site);
}

void Gate::take_over(AddressKey address, Time last_end) {
    addresses_[address_ids_.at(address).value].lanes.take_over(last_end);
    look_again(address);
}

void Gate::look_again(AddressKey address) {
    due_addresses_.look_at(address_ids_.at(address));
}

bool Gate::withdraw(SiteId site, Ticket ticket) {
    Site& own = sites_[site.value];
    for (std::list<Queued>* list : {&own.queue, &own.parked}) {
        const auto found = std::ranges::find(
            *list, ticket, [](const Queued& queued) { return queued.request.ticket; });
        if (found != list->end()) {
            due_addresses_.look_at(found->address);
            list->erase(found);
            look_again(site);
            return true;
        }
    }
    return false;
}

void Gate::robots_withdrawn(SiteId site, const std::string& origin) {
    if (Origin& known = origins_[origin]; known.state == Origin::State::reading) {
        known.state = Origin::State::unread;
    }
    release_parked(site);
}

void Gate::keep_off(SiteId site) {
    sites_[site.value].left = true;
    release_parked(site);
}

}  // namespace amble
