#include "engine/loop/outage_watch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace amble {
namespace {

constexpr Duration reviews_every = 500ms;
/// A hiccup that is over sooner is only logged.
constexpr Duration announced_after = 1s;
/// Probes thin out as the outage goes on.
constexpr Duration shortest_between_probes = 1s;
constexpr Duration longest_between_probes = 10s;
/// A worker that has handed its sites on has none to probe, so it takes some back after this long.
constexpr Duration longest_without_probes = 1min;
/// For so long after an answer, a run does not count as standing still.
constexpr Duration answers_count_for = 5s;

}  // namespace

std::string Outage::explain() const {
    switch (cause) {
        case Cause::resolver:
            return "the resolver does not work";
        case Cause::route:
            return fmt::format("this machine has no route to {}", address.to_string());
        case Cause::proxy:
            return "the proxy takes no connection";
        default:
            return "nothing answers, so the network seems to be down";
    }
}

OutageWatch::OutageWatch(JobEnvironment& engine, Transport& transport, CheckedResolver& resolver)
    : engine_(engine), transport_(transport), resolver_(resolver) {}

void OutageWatch::note_sent() {
    if (is_cut_off_) {
        next_probe_at_ = now() + std::clamp((now() - outage_->since) / 10, shortest_between_probes,
                                            longest_between_probes);
    }
}

bool OutageWatch::hold_for_resolver(const Flight& flight) {
    if (!waits_for_resolver(flight)) {
        return false;
    }
    held_.push_back({&flight, std::nullopt});
    begin(Outage::Cause::resolver);
    return true;
}

bool OutageWatch::hold_for_route(const Flight& flight, const IpAddress& address) {
    // The kernel is asked only when there is cause to.
    if ((!outage_ && !flight.was_excused) || !waits_for_route(flight, address)) {
        return false;
    }
    held_.push_back({&flight, address});
    begin(Outage::Cause::route, address);
    return true;
}

void OutageWatch::cut_off(Outage::Cause cause) {
    last_seen_down_at_ = now();
    if (std::exchange(is_cut_off_, true)) {
        return;
    }
    begin(cause);
    outage_->cause = cause;
    next_probe_at_ = now();
    has_lost_resolver_too_ = resolver_.is_down();
    const auto witness = std::ranges::find_if(witnesses_, [this](const Witness& one) {
        return sites_[one.site.value].record == Record::answers &&
               !(first_silent_ && one.address == first_silent_->address) &&
               !engine_.has_left(one.site);
    });
    if (witness != witnesses_.end()) {
        witness_to_ask_ = witness->origin;
    }
}

void OutageWatch::begin(Outage::Cause cause, const IpAddress& address) {
    if (!outage_) {
        outage_ = {cause, now(), address};
        engine_.log().info(outage_->explain());
    }
}

void OutageWatch::end() {
    const Outage ended = *std::exchange(outage_, std::nullopt);
    last_seen_down_at_ = std::exchange(is_cut_off_, false) ? now() : last_seen_down_at_;
    if (!held_.empty()) {
        const std::optional<IpAddress>& address = held_.front().address;
        outage_ = {address ? Outage::Cause::route : Outage::Cause::resolver, ended.since,
                   address.value_or(IpAddress())};
        return;
    }
    const std::string news =
        fmt::format("going on, after a wait of {}", format_duration(now() - ended.since));
    std::exchange(was_announced_, false) ? engine_.log().warn(news) : engine_.log().info(news);
}

bool OutageWatch::has_passed() const {
    const bool stands_aside = engine_.coordinator().stands_aside();
    if (is_cut_off_) {
        return (has_lost_resolver_too_ && !resolver_.is_down()) ||
               (stands_aside && now() > next_probe_at_ + longest_without_probes);
    }
    const bool is_mended = outage_->cause == Outage::Cause::route
                               ? transport_.has_route(outage_->address)
                               : !resolver_.is_down();
    return is_mended || (held_.empty() && !stands_aside);
}

std::vector<Ticket> OutageWatch::release() {
    if (!outage_ || now() < review_at_) {
        return {};
    }
    review_at_ = now() + reviews_every;
    std::vector<Ticket> released;
    std::erase_if(held_, [&](const Held& one) {
        const bool waits = one.address ? waits_for_route(*one.flight, *one.address)
                                       : waits_for_resolver(*one.flight);
        if (!waits) {
            released.push_back(one.flight->ticket);
            last_seen_down_at_ = one.address ? now() : last_seen_down_at_;
        }
        return !waits;
    });
    if (has_passed()) {
        end();
    } else if (now() - outage_->since >= announced_after && !std::exchange(was_announced_, true)) {
        engine_.log().warn(outage_->explain() + "; waiting for that to pass");
    }
    return released;
}

std::vector<Ticket> OutageWatch::release_if(const std::function<bool(const Flight&)>& is_chosen) {
    std::vector<Ticket> released;
    std::erase_if(held_, [&](const Held& one) {
        const bool goes = is_chosen(*one.flight);
        if (goes) {
            released.push_back(one.flight->ticket);
        }
        return goes;
    });
    return released;
}

bool OutageWatch::stands_still() const {
    return outage_ && (answered_at_ < outage_->since || now() - answered_at_ > answers_count_for);
}

bool OutageWatch::has_waited_too_long() const {
    const auto& most = engine_.settings().sites.general.named_policy.max_wait;
    // No probe goes out during a pause, say, and the network may be back by then.
    const Time known_until = is_cut_off_ ? last_seen_down_at_ : now();
    return outage_ && most && known_until - std::max(outage_->since, answered_at_) > *most;
}

}  // namespace amble
