#include "cluster/worker/site_ownership.hpp"

#include <algorithm>

#include "cluster/worker/site_keys.hpp"

namespace amble::cluster {

std::optional<SiteId> SiteOwnership::find(SiteKey key) const {
    const auto found = ids_.find(key);
    return found == ids_.end() ? std::nullopt : std::optional(found->second);
}

SiteOwnership::State SiteOwnership::state_of(SiteId site) const {
    return site.value < sites_.size() ? sites_[site.value].state : State::absent;
}

bool SiteOwnership::holds(SiteId site) const {
    return state_of(site) == State::held || state_of(site) == State::leaving;
}

bool SiteOwnership::is_unsettled(SiteId site) const {
    return holds(site) && sites_[site.value].home == AddressState::asked;
}

void SiteOwnership::claim(const ClaimedSite& claimed, SiteTransfer& transfer) {
    const SiteId site = engine_.sites().id_of(claimed.row.name);
    if (state_of(site) == State::arriving) {
        transfer.drop(site);
    } else {
        ++claimed_;
    }
    sites_.resize(engine_.sites().size());
    Held& held = sites_[site.value];
    held = {State::arriving, AddressState::unknown, held.left_for_address, claimed.fence,
            claimed.address};
    ids_[site_key(claimed.row.name)] = site;
    due_.insert(site);

    SiteRow& row = engine_.sites().edit(site);
    row.reason = claimed.row.reason;
    row.pages = claimed.row.pages;
    row.bytes = claimed.row.bytes;
    row.queued = 0;
    if (claimed.is_left) {
        gate_.keep_off(site);
    }
}

void SiteOwnership::open(SiteId site, SiteTransfer& transfer) {
    sites_[site.value].state = State::held;
    fresh_.insert(site);
    if (!gate_.has_left(site)) {
        engine_.sites().edit(site).reason.clear();
    }
    transfer.open(site);
}

void SiteOwnership::note_received(SiteId site, std::int64_t number) {
    received_[site].push_back(number);
}

void SiteOwnership::note_address(SiteId site, AddressKey address) {
    if (!may_work(site) || sites_[site.value].home != AddressState::unknown) {
        return;
    }
    Held& held = sites_[site.value];
    if (held.left_for_address) {
        held.home = AddressState::settled;
        return;
    }
    held.home = AddressState::asked;
    held.address = address;
    std::vector<SiteId>& waiting = unsettled_[address];
    if (waiting.empty()) {
        wanted_.addresses.push_back(address);
    }
    waiting.push_back(site);
}

void SiteOwnership::settle(AddressKey address, bool is_elsewhere) {
    const std::vector<SiteId> sites = std::move(unsettled_[address]);
    unsettled_.erase(address);
    for (const SiteId site : sites) {
        Held& held = sites_[site.value];
        if (!may_work(site) || held.home != AddressState::asked || held.address != address) {
            continue;
        }
        engine_.sites().edit(site);
        if (is_elsewhere) {
            held.left_for_address = true;
            send_away({{site}});
        } else {
            held.home = AddressState::settled;
            gate_.look_again(site);
        }
    }
}

std::vector<SiteOwnership::Group> SiteOwnership::groups() const {
    std::vector<Group> groups;
    std::unordered_map<AddressKey, std::size_t> places;
    for (SiteId site; site.value < sites_.size(); ++site.value) {
        const Held& held = sites_[site.value];
        if (held.state != State::held) {
            continue;
        }
        const std::size_t place =
            held.address ? places.try_emplace(*held.address, groups.size()).first->second
                         : groups.size();
        if (place == groups.size()) {
            groups.push_back({.address = held.address});
        }
        groups[place].sites.push_back(site);
    }
    return groups;
}

bool SiteOwnership::even_out(Loads loads) {
    if (loads.of_workers.size() < 2 || is_any_leaving()) {
        return false;
    }
    loads.of_workers[loads.place] = std::ssize(due_);
    if (loads.own() <= fair_share(loads)) {
        return false;
    }
    std::vector<Group> all = groups();
    std::vector<std::int64_t> sizes;
    sizes.reserve(all.size());
    for (const Group& group : all) {
        sizes.push_back(
            std::ranges::count_if(group.sites, [&](SiteId site) { return due_.contains(site); }));
    }
    for (const std::size_t chosen : groups_to_shed(loads, sizes)) {
        send_away(std::move(all[chosen]));
    }
    wanted_.has_shed = is_any_leaving();
    return is_any_leaving();
}

bool SiteOwnership::give_all_up() {
    std::vector<Group> all = groups();
    for (Group& group : all) {
        send_away(std::move(group));
    }
    return !all.empty();
}

void SiteOwnership::send_away(Group group) {
    for (const SiteId site : group.sites) {
        sites_[site.value].state = State::leaving;
    }
    leaving_.push_back(std::move(group));
}

bool SiteOwnership::wind_down(const SiteTransfer& transfer) {
    engine_.withdraw([this](SiteId site) { return state_of(site) == State::leaving; });
    return std::ranges::any_of(leaving_, [&](const Group& group) {
        return std::ranges::none_of(group.sites,
                                    [&](SiteId site) { return transfer.is_under_way(site); });
    });
}

bool SiteOwnership::has_work(SiteId site, const SiteTransfer& transfer) const {
    return fresh_.contains(site) || transfer.is_under_way(site) ||
           (!gate_.has_left(site) && transfer.has_work(site));
}

void SiteOwnership::pack(Batch& batch, std::unordered_set<SiteId> touched, SiteTransfer& transfer) {
    std::erase_if(leaving_, [&](const Group& group) {
        const bool is_ready = std::ranges::none_of(
            group.sites, [&](SiteId site) { return transfer.is_under_way(site); });
        if (is_ready) {
            let_go(batch, group, transfer);
        }
        return is_ready;
    });
    for (const SiteId site : due_) {
        if (may_work(site) && !has_work(site, transfer)) {
            touched.insert(site);
        }
    }
    for (const auto& [site, numbers] : received_) {
        touched.insert(site);
    }
    for (const SiteId site : touched) {
        if (may_work(site)) {
            add_row(batch, site, has_work(site, transfer), false);
        } else if (holds(site)) {
            add_row(batch, site, true, false);
        }
    }
}

void SiteOwnership::let_go(Batch& batch, const Group& group, SiteTransfer& transfer) {
    for (const SiteId site : group.sites) {
        // A leaving site starts no requests, so its next owner must find out whether it has work.
        const bool may_have_work = due_.contains(site) || engine_.sites().row(site).queued > 0;
        add_row(batch, site, may_have_work, true);
        due_.erase(site);
        fresh_.erase(site);
        sites_[site.value].state = State::absent;
        transfer.drop(site);
        permits_.recall(permit_key(site_key(engine_.sites(), site)));
        gate_.look_again(site);
    }
    if (group.address) {
        let_go_.push_back(*group.address);
        permits_.recall(permit_key(*group.address));
    }
}

void SiteOwnership::add_row(Batch& batch, SiteId site, bool is_due, bool lets_go) {
    if (is_due) {
        due_.insert(site);
    } else {
        due_.erase(site);
    }
    const Held& held = sites_[site.value];
    const SiteRow& row = engine_.sites().row(site);
    const auto received = received_.extract(site);
    batch.add("in_sites", site_key(row.name), held.fence, held.address, is_due,
              gate_.has_left(site), sql::or_null(row.reason), row.pages, row.queued, row.bytes,
              gate_.pace(site).least_gap(), lets_go,
              received ? std::optional(received.mapped()) : std::nullopt);
}

}  // namespace amble::cluster
