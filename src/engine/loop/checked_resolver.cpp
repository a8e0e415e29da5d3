#include "engine/loop/checked_resolver.hpp"

#include <algorithm>
#include <utility>

namespace amble {
namespace {

constexpr Duration rest_after_a_good_probe = 100ms;
constexpr Duration rest_after_a_failed_probe = 1s;
/// A lookup that has taken this long casts doubt on the resolver.
constexpr Duration slow_lookup = 2s;
constexpr Duration proof_lifetime = 30s;
constexpr std::size_t most_proofs = 10'000;

/// RFC 6761 section 6.4, and RFC 1035 section 2.3.4.
bool cannot_exist(std::string_view host) {
    host.remove_suffix(host.ends_with('.') ? 1 : 0);
    return host.ends_with(".invalid") || host.size() > 253;
}

}  // namespace

CheckedResolver::CheckedResolver(EventLoop& loop, Transport& transport)
    : loop_(loop), transport_(transport), timer_(loop, [this] { probe(); }) {}

void CheckedResolver::resolve(std::string_view host, Callback callback) {
    const auto [entry, is_new] = pending_.try_emplace(std::string(host));
    entry->second.push_back(std::move(callback));
    if (!is_new) {
        return;
    }
    transport_.resolve(host, [this, name = entry->first](const Lookup& lookup) {
        take_first_answer(name, lookup);
    });
    // What was answered at once did not come from the resolver.
    if (pending_.contains(host)) {
        asked_.emplace(host);
        probed_host_ = found_at_ == Time() ? std::string(host) : probed_host_;
        probe_by(loop_.now() + slow_lookup);
    }
}

void CheckedResolver::take_first_answer(const std::string& host, const Lookup& lookup) {
    if (const auto proof = proven_.find(host);
        lookup || (proof != proven_.end() && loop_.now() < proof->second)) {
        conclude(host, lookup);
    } else if (cannot_exist(host)) {
        conclude(host, std::unexpected(LookupFailure{true, "no such host"}));
    } else if (pending_.contains(host)) {
        check([this, host](bool works) { works ? look_up_again(host) : give_up_on_all(); });
    }
}

/// The first failure may have come from an outage that had ended by the time of the probe.
void CheckedResolver::look_up_again(const std::string& host) {
    transport_.forget(host);
    transport_.resolve(host, [this, host](const Lookup& lookup) {
        if (lookup) {
            conclude(host, lookup);
            return;
        }
        check([this, host, lookup](bool works) {
            if (!works) {
                give_up_on_all();
                return;
            }
            if (proven_.size() >= most_proofs) {
                proven_.clear();
            }
            proven_[host] = loop_.now() + proof_lifetime;
            conclude(host, lookup);
        });
    });
}

void CheckedResolver::conclude(const std::string& host, const Lookup& lookup) {
    if (!asked_.empty() && asked_.erase(host) > 0 && lookup) {
        probed_host_ = host;
        found_at_ = loop_.now();
        has_ever_worked_ = true;
    }
    if (const auto waiting = pending_.extract(host)) {
        for (const Callback& callback : waiting.mapped()) {
            callback(lookup, false);
        }
    }
}

void CheckedResolver::give_up_on_all() {
    const Lookup failure =
        std::unexpected(LookupFailure{false, "no DNS answer (the resolver does not work)"});
    asked_.clear();
    for (const auto& [host, waiting] : std::exchange(pending_, {})) {
        for (const Callback& callback : waiting) {
            callback(failure, true);
        }
    }
}

void CheckedResolver::check(std::function<void(bool)> callback) {
    if (is_down_) {
        callback(false);
        return;
    }
    awaiting_next_probe_.push_back(std::move(callback));
    probe_by(loop_.now());
}

void CheckedResolver::probe_by(Time when) {
    probe_at_ = std::min(probe_at_, when);
    timer_.set(is_probing_ ? Time::max() : std::max(probe_at_, rests_until_));
}

void CheckedResolver::probe() {
    probe_at_ = Time::max();
    if (awaiting_next_probe_.empty() && !is_down_) {
        // It is only for slow lookups, and others that succeed show as much as a probe would.
        if (pending_.empty()) {
            return;
        }
        if (loop_.now() < found_at_ + slow_lookup) {
            probe_by(found_at_ + slow_lookup);
            return;
        }
    }
    is_probing_ = true;
    awaiting_this_probe_ = std::exchange(awaiting_next_probe_, {});
    transport_.probe("", [this](bool works) {
        // Some forwarders serve only ordinary names.
        if (works || probed_host_.empty()) {
            take_verdict(works);
        } else {
            transport_.probe(probed_host_, [this](bool is_found) { take_verdict(is_found); });
        }
    });
}

void CheckedResolver::take_verdict(bool works) {
    is_probing_ = false;
    is_down_ = !works;
    has_ever_worked_ = has_ever_worked_ || works;
    rests_until_ = loop_.now() + (works ? rest_after_a_good_probe : rest_after_a_failed_probe);
    for (const auto& callback : std::exchange(awaiting_this_probe_, {})) {
        callback(works);
    }
    if (is_down_) {
        give_up_on_all();
    }
    const Time while_up = pending_.empty() ? Time::max() : loop_.now() + slow_lookup;
    probe_by(is_down_ ? rests_until_ : while_up);
}

}  // namespace amble
