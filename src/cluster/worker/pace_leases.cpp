#include "cluster/worker/pace_leases.hpp"

#include <array>

#include "cluster/worker/site_keys.hpp"

namespace amble::cluster {
namespace {

/// A busy address changes hands no more often, since it lies idle while it does.
constexpr Duration least_turn = 1s;

std::uint64_t checksum_of(const PaceHandover& pace) {
    const PaceMemory& memory = pace.memory;
    const auto numbers = std::to_array<std::int64_t>(
        {memory.not_before.time_since_epoch().count(), memory.crawl_delay.count(),
         memory.back_off.count(), pace.failures, pace.bot_checks});
    return hash64({reinterpret_cast<const char*>(numbers.data()), sizeof(numbers)});
}

/// `Time()` stands for never, on any clock.
template <class Convert>
PaceHandover converted(PaceHandover pace, Convert convert) {
    for (Time* time : {&pace.memory.last_end, &pace.memory.not_before}) {
        *time = *time == Time() ? Time() : convert(*time);
    }
    for (auto& [at, bytes] : pace.received) {
        at = convert(at);
    }
    return pace;
}

}  // namespace

PermitKey PaceLeases::key_of(SiteId site) const {
    return permit_key(site_key(sites_, site));
}

bool PaceLeases::has(PermitKey key, const Permit& if_new) {
    const auto [permit, is_new] = permits_.try_emplace(key, if_new);
    if (is_new) {
        wanted_.permits.push_back(key);
    }
    return permit->second.state == State::held;
}

bool PaceLeases::may_send_to(SiteId site) {
    return has(key_of(site), {.site = site});
}

bool PaceLeases::may_use(AddressKey address) {
    return has(permit_key(address), {.address = address});
}

void PaceLeases::note_sent(SiteId site, AddressKey address) {
    permits_.at(key_of(site)).was_used = true;
    permits_.at(permit_key(address)).was_used = true;
}

void PaceLeases::take(const PermitGrant& grant, const ClockSkew& skew, Time now) {
    Permit& permit = permits_.at(grant.key);
    permit.state = State::held;
    permit.granted_at = now;
    const PaceHandover pace = converted(grant.pace, [&](Time time) { return skew.to_own(time); });
    permit.saved = checksum_of(pace);
    if (permit.site) {
        gate_.take_over(*permit.site, pace, now);
    } else {
        gate_.take_over(permit.address, pace.memory.last_end);
    }
}

void PaceLeases::recall(PermitKey key) {
    if (const auto permit = permits_.find(key);
        permit != permits_.end() && permit->second.state != State::asked) {
        recalled_.insert(key);
    }
}

Gate::Use PaceLeases::use_of(const Permit& permit) const {
    return permit.site ? gate_.use_of(*permit.site) : gate_.use_of(permit.address);
}

bool PaceLeases::wind_down(Time now) {
    bool any_is_ready = false;
    for (const PermitKey key : recalled_) {
        Permit& permit = permits_.at(key);
        const Gate::Use use = use_of(permit);
        const bool has_had_turn =
            permit.was_used && (permit.site || now >= permit.granted_at + least_turn);
        if (has_had_turn || !use.is_wanted || gate_.is_paused()) {
            permit.state = State::closing;
        }
        any_is_ready = any_is_ready || (permit.state == State::closing && !use.is_open);
    }
    return any_is_ready;
}

PaceHandover PaceLeases::pace_of(const Permit& permit) const {
    return permit.site ? gate_.pace(*permit.site).hand_over()
                       : PaceHandover{{.last_end = use_of(permit).last_end}};
}

void PaceLeases::add_row(Batch& batch, PermitKey key, Permit& permit, bool yields,
                         const ClockSkew& skew) {
    const PaceHandover own = pace_of(permit);
    permit.saved = checksum_of(own);
    const PaceHandover pace = converted(own, [&](Time time) { return skew.to_database(time); });
    const PaceMemory& memory = pace.memory;
    batch.add("in_permits", key, yields, memory.last_end, memory.not_before, memory.crawl_delay,
              memory.back_off, pace.failures, pace.bot_checks);
}

void PaceLeases::pack(Batch& batch, const std::unordered_set<SiteId>& touched,
                      const ClockSkew& skew, bool is_last) {
    if (is_last) {
        for (auto& [key, permit] : std::exchange(permits_, {})) {
            if (permit.state != State::asked) {
                add_row(batch, key, permit, true, skew);
            }
        }
        recalled_.clear();
    }
    std::erase_if(recalled_, [&](PermitKey key) {
        Permit& permit = permits_.at(key);
        if (permit.state != State::closing || use_of(permit).is_open) {
            return false;
        }
        add_row(batch, key, permit, true, skew);
        // If the gate still needs it, it asks anew, and that request follows this batch.
        permit.site ? gate_.look_again(*permit.site) : gate_.look_again(permit.address);
        permits_.erase(key);
        return true;
    });
    for (const SiteId site : touched) {
        const auto found = permits_.find(key_of(site));
        if (found != permits_.end() && found->second.state != State::asked &&
            found->second.saved != checksum_of(pace_of(found->second))) {
            add_row(batch, found->first, found->second, false, skew);
        }
    }
}

}  // namespace amble::cluster
