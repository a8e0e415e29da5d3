#include "engine/net/dns_channel.hpp"

#include <arpa/nameser.h>
#include <fmt/core.h>
#include <netinet/in.h>

#include <algorithm>
#include <cstring>
#include <memory>

namespace amble {
namespace {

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

LookupFailure failure_of(int status) {
    if (status == ARES_SUCCESS || status == ARES_ENOTFOUND || status == ARES_ENODATA ||
        status == ARES_EBADNAME) {
        return {true, "no such host"};
    }
    return {false, fmt::format("no DNS answer ({})", ares_strerror(status))};
}

}  // namespace

struct DnsChannel::Query {
    DnsChannel* channel;
    std::string host;
    int family = AF_UNSPEC;
    Callback callback;
    std::function<void(bool)> root_callback;
};

DnsChannel::DnsChannel(EventLoop& loop, Options options)
    : loop_(loop),
      options_(std::move(options)),
      timer_(loop, [this] { process(ARES_SOCKET_BAD, {}); }) {
    restart();
}

DnsChannel::~DnsChannel() = default;

void DnsChannel::restart() {
    std::string only_dns = "b";
    ares_options options{};
    options.flags = ARES_FLAG_NOALIASES | (options_.searches ? 0 : ARES_FLAG_NOSEARCH);
    // Each try waits twice as long as the last.
    options.timeout = options_.probes ? 700 : 2000;
    options.tries = options_.probes ? 2 : 3;
    options.lookups = only_dns.data();
    options.sock_state_cb = on_socket;
    options.sock_state_cb_data = this;
    const int given = ARES_OPT_FLAGS | ARES_OPT_TIMEOUTMS | ARES_OPT_TRIES |
                      ARES_OPT_SOCK_STATE_CB | (options_.searches ? 0 : ARES_OPT_DOMAINS) |
                      (options_.probes ? ARES_OPT_LOOKUPS : 0);
    ares_channel channel = nullptr;
    int status = ares_init_options(&channel, &options, given);
    channel_.reset(channel);
    timer_.set(Time::min());
    if (status == ARES_SUCCESS && !options_.servers.empty()) {
        status = ares_set_servers_ports_csv(channel, options_.servers.c_str());
    }
    if (status != ARES_SUCCESS) {
        throw Failure(cannot_do(fmt::format("cannot set up DNS: {}", ares_strerror(status)),
                                "check /etc/resolv.conf"));
    }
}

void DnsChannel::look_up(std::string host, Callback callback) {
    send({.channel = this, .host = std::move(host), .callback = std::move(callback)});
}

void DnsChannel::send(const Query& query) {
    ares_addrinfo_hints hints{};
    hints.ai_family = query.family;
    hints.ai_flags = ARES_AI_NOSORT;
    ares_getaddrinfo(channel_.get(), query.host.c_str(), nullptr, &hints, on_addresses,
                     std::make_unique<Query>(query).release());
    // A name in the hosts file is answered at once, and delivered on the timer.
    timer_.set(Time::min());
}

void DnsChannel::ask_for_root(std::function<void(bool)> callback) {
    auto query =
        std::make_unique<Query>(Query{.channel = this, .root_callback = std::move(callback)});
    ares_query(channel_.get(), ".", ns_c_in, ns_t_soa, on_root, query.release());
    timer_.set(Time::min());
}

void DnsChannel::on_socket(void* self, int fd, int readable, int writable) {
    auto* channel = static_cast<DnsChannel*>(self);
    if (readable == 0 && writable == 0) {
        channel->loop_.forget(fd);
        return;
    }
    channel->loop_.watch(
        fd, {readable != 0, writable != 0},
        [channel](int ready_fd, Readiness ready) { channel->process(ready_fd, ready); });
}

void DnsChannel::on_addresses(void* context, int status, int /*timeouts*/, ares_addrinfo* result) {
    const std::unique_ptr<Query> query(static_cast<Query*>(context));
    const Handle<ares_addrinfo, ares_freeaddrinfo> info(result);
    auto& to_call = query->channel->to_call_;
    // Of the A and AAAA queries, c-ares reports only the one answered last, so "no IPv6 address"
    // may hide that the other failed.
    if (status == ARES_ENODATA && query->family == AF_UNSPEC) {
        query->family = AF_INET;
        to_call.emplace_back([again = *query] { again.channel->send(again); });
        return;
    }
    Lookup lookup;
    Duration lifetime = Duration::max();
    for (const auto* node = info ? info->nodes : nullptr; node; node = node->ai_next) {
        lookup->push_back(address_of(*node));
        lifetime = std::min<Duration>(lifetime, std::chrono::seconds(node->ai_ttl));
    }
    if (lookup->empty()) {
        lookup = std::unexpected(failure_of(status));
    }
    to_call.emplace_back(std::bind_front(std::move(query->callback), std::move(lookup), lifetime));
}

void DnsChannel::on_root(void* context, int status, int /*timeouts*/, unsigned char* /*reply*/,
                         int /*size*/) {
    const std::unique_ptr<Query> query(static_cast<Query*>(context));
    query->channel->to_call_.emplace_back(std::bind_front(
        std::move(query->root_callback), status == ARES_SUCCESS || status == ARES_ENODATA));
}

void DnsChannel::process(int fd, Readiness ready) {
    ares_process_fd(channel_.get(), ready.readable ? fd : ARES_SOCKET_BAD,
                    ready.writable ? fd : ARES_SOCKET_BAD);
    if (timeval wait{}; ares_timeout(channel_.get(), nullptr, &wait)) {
        timer_.set(loop_.now() + std::chrono::seconds(wait.tv_sec) + Duration(wait.tv_usec));
    }
    for (const auto& call : std::exchange(to_call_, {})) {
        call();
    }
}

}  // namespace amble
