#include "engine/gate/gate.hpp"

#include <algorithm>
#include <utility>

namespace amble {
namespace {

int tries_allowed(const Policy& policy, const Outcome& outcome, bool reads_robots) {
    if (outcome.bot_check || !is_trouble(outcome.status)) {
        return 1;
    }
    if (reads_robots) {
        return policy.robots_tries;
    }
    return is_overload(outcome.status) ? policy.back_off.tries : policy.tries_after_failure;
}

}  // namespace

Gate::Gate(std::uint64_t seed, Time quiet_since) : random_(seed), quiet_since_(quiet_since) {}

SiteId Gate::add_site(Pace pace) {
    pace.set_clock_correction(clock_correction_);
    sites_.push_back({pace});
    return {static_cast<std::uint32_t>(sites_.size() - 1)};
}

void Gate::set_policy(SiteId site, const Policy& policy) {
    sites_[site.value].pace.set_policy(policy);
    if (!sites_[site.value].delayed_origins.empty()) {
        take_crawl_delay(sites_[site.value]);  // This policy may cap it differently.
    }
    due_sites_.look_at(site);
}

void Gate::want(SiteId site) {
    if (!std::exchange(sites_[site.value].wanted, true)) {
        due_sites_.look_at(site);
    }
}

void Gate::submit(Request request) {
    const SiteId id = request.site;
    Origin& origin = origins_[request.url.origin()];
    const AddressId address = address_of(request, origin);
    std::list<Queued>& queue = sites_[id.value].queue;
    const auto place = request.urgent || request.reads_robots ? queue.begin() : queue.end();
    queue.insert(place, {std::move(request), &origin, address});
    due_sites_.look_at(id);
}

std::optional<Gate::Decision> Gate::next(Time now) {
    if (is_paused_ && decided_.empty()) {
        return std::nullopt;
    }
    while (decided_.empty()) {
        if (const auto site = due_sites_.take_due(now)) {
            review(*site, now);
        } else if (const auto address = due_addresses_.take_due(now)) {
            serve(*address, now);
        } else if (!refill_queue_.empty() && !holds_refills_) {
            refill_next_site();
        } else {
            return std::nullopt;
        }
    }
    Decision decision = std::move(decided_.front());
    decided_.pop_front();
    return decision;
}

Time Gate::wake_at() const {
    if (is_paused_ && decided_.empty()) {
        return Time::max();
    }
    if (!decided_.empty() || (!refill_queue_.empty() && !holds_refills_)) {
        return Time::min();
    }
    return std::min(due_sites_.earliest(), due_addresses_.earliest());
}

bool Gate::has_room(const Site& site) {
    return !site.left && site.overloaded == 0 && site.open < site.pace.at_once();
}

bool Gate::awaits_refill(const Site& site) {
    return site.wanted && has_room(site) && site.queue.empty() && site.parked.empty();
}

void Gate::refill_next_site() {
    const SiteId id = refill_queue_.front();
    refill_queue_.pop_front();
    Site& site = sites_[id.value];
    site.in_refill_queue = false;
    if (awaits_refill(site)) {
        site.wanted = false;
        decided_.emplace_back(Refill{id});
    }
}

/// Moves a site to its next state: see the list in gate.hpp.
void Gate::review(SiteId id, Time now) {
    Site& site = sites_[id.value];
    if (!find_sendable_request(id, now)) {
        if (awaits_refill(site) && !std::exchange(site.in_refill_queue, true)) {
            refill_queue_.push_back(id);
        }
        return;
    }
    if (!has_room(site) || !has_permit(id)) {
        return;
    }
    if (site.pace.asks_too_long(now)) {
        leave(id, LeaveReason::long_wait);
    } else if (const Time turn = site.pace.turn_at(now); turn > now) {
        due_sites_.look_at(id, turn);
        // Rules that expire while the window is closed are read again before they are used.
        Origin& origin = *site.queue.front().origin;
        origin.used = origin.used || turn > site.pace.ready_at();
    } else if (!std::exchange(site.in_address_queue, true)) {
        queue_at_address(id, now);
    }
}

bool Gate::needs_robots(const Queued& queued, const Policy& policy, Time now) const {
    const Origin& origin = *queued.origin;
    if (origin.state == Origin::State::read) {
        return (origin.used || origin.read_at < resumed_at_) &&
               now - origin.read_at >= policy.robots_lifetime;
    }
    return origin.state != Origin::State::unreachable;
}

/// Refuses or parks requests until the first in the queue may be sent. False if none remains.
bool Gate::find_sendable_request(SiteId id, Time now) {
    Site& site = sites_[id.value];
    while (!site.queue.empty()) {
        Queued& first = site.queue.front();
        Origin& origin = *first.origin;
        if (site.left) {
            refuse_first_request(site, Refusal::site_left);
        } else if (excludes(id, first.request.url, first.request.reads_robots)) {
            // If `excludes` left the site, the next iteration refuses this request with the rest.
            if (!site.left) {
                refuse_first_request(site, Refusal::excluded);
            }
        } else if (first.request.reads_robots) {  // NOLINT(bugprone-branch-clone): order matters.
            return true;
        } else if (needs_robots(first, site.pace.policy(), now)) {
            if (std::exchange(origin.state, Origin::State::reading) != Origin::State::reading) {
                decided_.emplace_back(ReadRobots{id, first.request.url.origin()});
            }
            site.parked.splice(site.parked.end(), site.queue, site.queue.begin());
        } else if (origin.state == Origin::State::unreachable ||
                   (origin.is_assumed && !site.pace.policy().go_on_without_robots)) {
            refuse_first_request(site, Refusal::robots_unreachable);
        } else if (const auto verdict = origin.rules.check(first.request.url); !verdict.allowed) {
            refuse_first_request(site, Refusal::disallowed, verdict.rule);
        } else {
            return true;
        }
    }
    return false;
}

void Gate::refuse_first_request(Site& site, Refusal why, std::string_view rule) {
    decided_.emplace_back(Refuse{site.queue.front().request.ticket, why, std::string(rule)});
    site.queue.pop_front();
}

void Gate::leave(SiteId id, LeaveReason why) {
    if (!std::exchange(sites_[id.value].left, true)) {
        decided_.emplace_back(Leave{id, why});
        release_parked(id);
    }
}

void Gate::release_parked(SiteId id) {
    Site& site = sites_[id.value];
    // Behind any robots.txt that is waiting, and before everything that came later.
    const auto place = std::ranges::find_if(
        site.queue, [](const Queued& queued) { return !queued.request.reads_robots; });
    site.queue.splice(place, site.parked);
    due_sites_.look_at(id);
}

void Gate::hear(Ticket ticket, int status, bool asks_to_wait) {
    Open& open = open_.at(ticket);
    if ((is_overload(status) || asks_to_wait) && !std::exchange(open.overloaded, true)) {
        ++sites_[open.site.value].overloaded;
    }
}

bool Gate::finish(Ticket ticket, const Outcome& outcome) {
    const Open open = open_.at(ticket);
    open_.erase(ticket);
    Site& site = sites_[open.site.value];
    const Policy& policy = site.pace.policy();
    --site.open;
    site.overloaded -= open.overloaded ? 1 : 0;
    site.pace.record(outcome, std::uniform_real_distribution<>()(random_));
    if (shared_pace_) {
        shared_pace_->release(open.reservation, site.pace, outcome);
    }
    site.hangs = outcome.is_excused ? site.hangs : outcome.timed_out;
    site.has_hung = site.has_hung || site.hangs;
    Address& address = addresses_[open.address.value];
    address.lanes.close(outcome.ended_at, policy);
    const Time back_at =
        std::min(site.pace.ready_at(), outcome.ended_at + policy.timeout) + policy.address_gap;
    address.queue.note_ended(open.standing, site.hangs ? std::nullopt : std::optional(back_at),
                             outcome.ended_at);
    due_sites_.look_at(open.site);
    due_addresses_.look_at(open.address);
    if (const auto why = site.pace.has_failed()) {
        leave(open.site, *why);
    }
    return outcome.is_excused || open.tries < tries_allowed(policy, outcome, open.reads_robots);
}

void Gate::robots_read(SiteId site, const std::string& origin, robots::Rules rules, Time read_at) {
    Origin& known = origins_[origin];
    known.state = Origin::State::read;
    known.used = false;
    known.is_assumed = false;
    known.read_at = read_at;
    known.rules = std::move(rules);

    // The site's origins (http and https, say) may disagree; the longest delay wins.
    std::vector<const Origin*>& delayed_origins = sites_[site.value].delayed_origins;
    std::erase(delayed_origins, &known);
    if (known.rules.crawl_delay()) {
        delayed_origins.push_back(&known);
    }
    take_crawl_delay(sites_[site.value]);
    release_parked(site);
}

void Gate::take_crawl_delay(Site& site) {
    Duration longest = site.handed_delay;
    for (const Origin* origin : site.delayed_origins) {
        longest = std::max(longest, *origin->rules.crawl_delay());
    }
    site.pace.set_crawl_delay(longest);
}

void Gate::robots_unreachable(SiteId site, const std::string& origin, Time now) {
    Origin& known = origins_[origin];
    if (pace(site).policy().go_on_without_robots) {
        // Rules from an earlier reading, if there was one, are better than none.
        robots_read(site, origin, known.rules, now);
        known.is_assumed = true;
        return;
    }
    known.state = Origin::State::unreachable;
    release_parked(site);
}

const robots::Rules* Gate::robots_for(const std::string& origin) const {
    const auto found = origins_.find(origin);
    const bool read = found != origins_.end() && found->second.state == Origin::State::read;
    return read ? &found->second.rules : nullptr;
}

}  // namespace amble
