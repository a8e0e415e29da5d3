#pragma once

#include <ares.h>

#include <functional>
#include <string>
#include <vector>

#include "base/handle.hpp"
#include "engine/net/event_loop.hpp"
#include "engine/net/lookup.hpp"

namespace amble {

/// Joins c-ares to the event loop. It has no cache, and calls back only from the loop.
class DnsChannel {
public:
    struct Options {
        /// A list such as "127.0.0.1:5353,[::1]:53", or empty for the system's.
        std::string servers;
        /// Whether the system's search domains are tried too.
        bool searches = false;
        /// Whether it is to test the servers: it gives up soon, and passes over the hosts file.
        bool probes = false;
    };

    /// `lifetime` is the shortest of the records'.
    using Callback = std::function<void(Lookup lookup, Duration lifetime)>;

    DnsChannel(EventLoop& loop, Options options);
    ~DnsChannel();

    void look_up(std::string host, Callback callback);
    /// Tells whether the servers know the root of the DNS, as every working resolver does.
    void ask_for_root(std::function<void(bool is_known)> callback);
    /// Reads the system's settings again. Open queries get no answer.
    void restart();

private:
    struct Query;

    void send(const Query& query);
    void process(int fd, Readiness ready);
    static void on_socket(void* self, int fd, int readable, int writable);
    static void on_addresses(void* context, int status, int /*timeouts*/, ares_addrinfo* result);
    static void on_root(void* context, int status, int /*timeouts*/, unsigned char* /*reply*/,
                        int /*size*/);

    EventLoop& loop_;
    Options options_;
    EventLoop::Timer timer_;
    /// Callers' code must not run, and perhaps throw, inside c-ares.
    std::vector<std::function<void()>> to_call_;
    Handle<ares_channeldata, ares_destroy> channel_;
};

}  // namespace amble
