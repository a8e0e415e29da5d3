#include "engine/net/resolver.hpp"

#include <algorithm>
#include <filesystem>

#include "engine/net/dns_channel.hpp"

namespace amble {
namespace {

/// A crawl of many sites must not flood the resolver.
constexpr std::size_t most_fresh_lookups = 64;
constexpr std::size_t most_open_lookups = 1024;
/// Longer than a broad crawl's gap, or each of its requests would cost a lookup.
constexpr Duration shortest_lifetime = 10min;
constexpr Duration silence_lifetime = 1min;
constexpr Duration longest_lifetime = 1h;
constexpr Duration missing_host_lifetime = 5min;

/// Sorted, so that names with the same set of addresses pick the same one and share its pace.
/// IPv4 leads, since a broken IPv6 route costs a whole timeout; IPv6 is the second choice.
void put_in_order(std::vector<IpAddress>& addresses) {
    std::ranges::sort(addresses);
    addresses.erase(std::ranges::unique(addresses).begin(), addresses.end());
    const auto v6 = std::ranges::stable_partition(addresses, &IpAddress::is_v4);
    if (!v6.empty() && v6.begin() != addresses.begin()) {
        std::rotate(addresses.begin() + 1, v6.begin(), v6.begin() + 1);
    }
}

Duration time_to_keep(const Lookup& lookup, Duration lifetime) {
    if (lookup) {
        return std::clamp(lifetime, shortest_lifetime, longest_lifetime);
    }
    return lookup.error().no_such_host ? missing_host_lifetime : silence_lifetime;
}

std::filesystem::file_time_type system_settings_changed_at() {
    std::error_code missing_is_a_state_too;
    return std::filesystem::last_write_time("/etc/resolv.conf", missing_is_a_state_too);
}

}  // namespace

bool is_localhost(std::string_view host) {
    host.remove_suffix(host.ends_with('.') ? 1 : 0);
    return host == "localhost" || host.ends_with(".localhost");
}

Resolver::Resolver(EventLoop& loop, std::vector<FixedAnswer> fixed, std::string servers,
                   StringSet typed_hosts)
    : loop_(loop),
      fixed_(std::move(fixed)),
      servers_(std::move(servers)),
      typed_hosts_(std::move(typed_hosts)),
      settings_changed_at_(system_settings_changed_at()),
      budget_(most_fresh_lookups, most_open_lookups),
      room_timer_(loop, [this] { start_lookups(); }) {}

Resolver::~Resolver() = default;

void Resolver::resolve(std::string_view host, Callback callback) {
    if (const auto literal = IpAddress::parse(host)) {
        callback(std::vector{*literal});
        return;
    }
    const auto fixed = std::ranges::find_if(
        fixed_, [host](const FixedAnswer& answer) { return answer.matches(host); });
    if (fixed != fixed_.end()) {
        callback(std::vector{fixed->address});
        return;
    }
    Entry& entry = cache_[std::string(host)];
    if (entry.expires == Time() && is_localhost(host)) {
        // In the cache, so that a server that listens on only one of the two is found.
        entry.lookup = {IpAddress::parse("127.0.0.1").value(), IpAddress::parse("::1").value()};
        entry.expires = Time::max();
    }
    if (loop_.now() < entry.expires) {
        callback(entry.lookup);
        return;
    }
    entry.waiting.push_back(std::move(callback));
    if (entry.waiting.size() == 1) {
        backlog_.emplace_back(host);
        start_lookups();
    }
}

void Resolver::demote(std::string_view host, const IpAddress& address) {
    const auto found = cache_.find(host);
    if (found == cache_.end() || !found->second.lookup) {
        return;
    }
    std::vector<IpAddress>& addresses = *found->second.lookup;
    if (!addresses.empty() && addresses.front() == address) {
        std::ranges::rotate(addresses, addresses.begin() + 1);
    }
}

void Resolver::forget(std::string_view host) {
    if (const auto found = cache_.find(host); found != cache_.end() && !found->second.lookup) {
        found->second.expires = Time();
    }
}

void Resolver::probe(std::string name, std::function<void(bool)> callback) {
    // A machine that has moved to another network has other servers.
    const auto changed_at = system_settings_changed_at();
    if (std::exchange(settings_changed_at_, changed_at) != changed_at) {
        for (const auto& [use, channel] : channels_) {
            channel->restart();
        }
    }
    DnsChannel& channel = channel_for(name, true);
    if (name.empty()) {
        channel.ask_for_root(std::move(callback));
        return;
    }
    channel.look_up(std::move(name), [tell = std::move(callback)](const Lookup& lookup, Duration) {
        tell(lookup.has_value());
    });
}

DnsChannel& Resolver::channel_for(std::string_view host, bool probes) {
    // A name from a site is fully qualified: the search list would leak it, and might find another
    // host.
    const bool searches = typed_hosts_.contains(host);
    std::unique_ptr<DnsChannel>& channel = channels_[{searches, probes}];
    if (!channel) {
        channel =
            std::make_unique<DnsChannel>(loop_, DnsChannel::Options{servers_, searches, probes});
    }
    return *channel;
}

void Resolver::start_lookups() {
    const Time now = loop_.now();
    while (!backlog_.empty() && budget_.room_at() <= now) {
        budget_.open(now);
        const std::string host = std::move(backlog_.front());
        backlog_.pop_front();
        cache_.at(host).asked_at = now;
        channel_for(host, false).look_up(host, std::bind_front(&Resolver::answer, this, host));
    }
    room_timer_.set(backlog_.empty() ? Time::max() : budget_.room_at());
}

void Resolver::answer(const std::string& host, Lookup lookup, Duration lifetime) {
    Entry& entry = cache_.at(host);
    entry.expires = loop_.now() + time_to_keep(lookup, lifetime);
    const bool was_known = entry.lookup && !entry.lookup->empty();
    if (lookup) {
        put_in_order(*lookup);
    }
    if (was_known && lookup) {
        // The address in use stays first, so that one that was demoted does not come back.
        std::ranges::rotate(*lookup, std::ranges::find(*lookup, entry.lookup->front()));
    } else if (was_known && !lookup.error().no_such_host) {
        lookup = entry.lookup;  // A hiccup of the resolver must not end a site's crawl.
    }
    entry.lookup = lookup;
    budget_.close(entry.asked_at);
    start_lookups();
    for (const Callback& callback : std::exchange(entry.waiting, {})) {
        callback(lookup);
    }
}

Lookup look_up_and_wait(std::string_view typed_host, std::vector<FixedAnswer> fixed,
                        std::string servers) {
    EventLoop loop;
    Resolver resolver(loop, std::move(fixed), std::move(servers), {std::string(typed_host)});
    std::optional<Lookup> answer;
    resolver.resolve(typed_host, [&](const Lookup& lookup) { answer = lookup; });
    while (!answer) {
        loop.run_once(Time::max());
    }
    return *answer;
}

}  // namespace amble
