#include "engine/net/resolver.hpp"

#include <ares.h>
#include <fmt/core.h>
#include <netinet/in.h>

#include <algorithm>
#include <cstring>

#include "base/handle.hpp"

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

IpAddress address_of(const ares_addrinfo_node& node) {
    if (node.ai_family == AF_INET) {
        return IpAddress::from_v4(&reinterpret_cast<const sockaddr_in*>(node.ai_addr)->sin_addr);
    }
    IpAddress address;
    std::memcpy(address.bytes.data(),
                &reinterpret_cast<const sockaddr_in6*>(node.ai_addr)->sin6_addr,
                address.bytes.size());
    return address;
}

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

}  // namespace

bool is_localhost(std::string_view host) {
    host.remove_suffix(host.ends_with('.') ? 1 : 0);
    return host == "localhost" || host.ends_with(".localhost");
}

/// Joins c-ares to the event loop.
class Resolver::Channel {
public:
    explicit Channel(Resolver& owner)
        : owner_(owner), timer_(owner.loop_, [this] { process(ARES_SOCKET_BAD, {}); }) {
        ares_options options{};
        // A site's name is fully qualified: the search list would leak it, and might find another
        // host.
        options.flags = ARES_FLAG_NOSEARCH | ARES_FLAG_NOALIASES;
        options.timeout = 2000;
        options.tries = 3;
        options.sock_state_cb = on_socket;
        options.sock_state_cb_data = this;
        ares_channel channel = nullptr;
        int status = ares_init_options(&channel, &options,
                                       ARES_OPT_FLAGS | ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES |
                                           ARES_OPT_SOCK_STATE_CB | ARES_OPT_DOMAINS);
        channel_.reset(channel);
        if (status == ARES_SUCCESS && !owner.servers_.empty()) {
            status = ares_set_servers_ports_csv(channel, owner.servers_.c_str());
        }
        if (status != ARES_SUCCESS) {
            throw Failure(cannot_do(fmt::format("cannot set up DNS: {}", ares_strerror(status)),
                                    "check /etc/resolv.conf"));
        }
    }

    void look_up(const std::string& host, int family = AF_UNSPEC) {
        ares_addrinfo_hints hints{};
        hints.ai_family = family;
        hints.ai_flags = ARES_AI_NOSORT;
        ares_getaddrinfo(channel_.get(), host.c_str(), nullptr, &hints, on_result,
                         std::make_unique<Query>(this, host, family).release());
        // A name in the hosts file is answered at once, and delivered on the timer.
        timer_.set(Time::min());
    }

private:
    struct Query {
        Channel* channel;
        std::string host;
        int family;
    };

    struct Answer {
        std::string host;
        Lookup lookup;
        Duration lifetime;
    };

    static void on_socket(void* self, ares_socket_t fd, int readable, int writable) {
        auto* channel = static_cast<Channel*>(self);
        EventLoop& loop = channel->owner_.loop_;
        if (readable == 0 && writable == 0) {
            loop.forget(fd);
            return;
        }
        loop.watch(fd, {readable != 0, writable != 0},
                   [channel](int ready_fd, Readiness ready) { channel->process(ready_fd, ready); });
    }

    /// Only queues the result: callers' code must not run, and perhaps throw, inside c-ares.
    static void on_result(void* context, int status, int /*timeouts*/, ares_addrinfo* result) {
        const std::unique_ptr<Query> query(static_cast<Query*>(context));
        const Handle<ares_addrinfo, ares_freeaddrinfo> info(result);
        // Of the A and AAAA queries, c-ares reports only the one answered last, so "no IPv6
        // address" may hide that the other failed.
        if (status == ARES_ENODATA && query->family == AF_UNSPEC) {
            query->channel->to_confirm_.push_back(query->host);
            return;
        }
        std::vector<IpAddress> addresses;
        Duration lifetime = longest_lifetime;
        for (const auto* node = info ? info->nodes : nullptr; node; node = node->ai_next) {
            addresses.push_back(address_of(*node));
            lifetime = std::min<Duration>(lifetime, std::chrono::seconds(node->ai_ttl));
        }
        query->channel->answers_.push_back(
            addresses.empty()
                ? failure(query->host, status)
                : Answer{query->host, std::move(addresses), std::max(lifetime, shortest_lifetime)});
    }

    static Answer failure(const std::string& host, int status) {
        if (status == ARES_SUCCESS || status == ARES_ENOTFOUND || status == ARES_ENODATA ||
            status == ARES_EBADNAME) {
            return {host, std::unexpected(LookupFailure{true, "no such host"}),
                    missing_host_lifetime};
        }
        const std::string cause = fmt::format("no DNS answer ({})", ares_strerror(status));
        return {host, std::unexpected(LookupFailure{false, cause}), silence_lifetime};
    }

    void process(ares_socket_t fd, Readiness ready) {
        ares_process_fd(channel_.get(), ready.readable ? fd : ARES_SOCKET_BAD,
                        ready.writable ? fd : ARES_SOCKET_BAD);
        for (const std::string& host : std::exchange(to_confirm_, {})) {
            look_up(host, AF_INET);
        }
        if (timeval wait{}; ares_timeout(channel_.get(), nullptr, &wait)) {
            timer_.set(owner_.loop_.now() + std::chrono::seconds(wait.tv_sec) +
                       Duration(wait.tv_usec));
        }
        for (Answer& answer : std::exchange(answers_, {})) {
            owner_.answer(answer.host, std::move(answer.lookup), answer.lifetime);
        }
    }

    Resolver& owner_;
    EventLoop::Timer timer_;
    std::vector<Answer> answers_;
    std::vector<std::string> to_confirm_;
    Handle<ares_channeldata, ares_destroy> channel_;
};

Resolver::Resolver(EventLoop& loop, std::vector<FixedAnswer> fixed, std::string servers)
    : loop_(loop),
      fixed_(std::move(fixed)),
      servers_(std::move(servers)),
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

void Resolver::start_lookups() {
    if (!channel_) {
        channel_ = std::make_unique<Channel>(*this);
    }
    const Time now = loop_.now();
    while (!backlog_.empty() && budget_.room_at() <= now) {
        budget_.open(now);
        cache_.at(backlog_.front()).asked_at = now;
        channel_->look_up(backlog_.front());
        backlog_.pop_front();
    }
    room_timer_.set(backlog_.empty() ? Time::max() : budget_.room_at());
}

void Resolver::answer(const std::string& host, Lookup lookup, Duration lifetime) {
    Entry& entry = cache_.at(host);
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
    entry.expires = loop_.now() + lifetime;
    budget_.close(entry.asked_at);
    start_lookups();
    for (const Callback& callback : std::exchange(entry.waiting, {})) {
        callback(lookup);
    }
}

}  // namespace amble
