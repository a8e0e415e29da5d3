#pragma once

#include <deque>
#include <expected>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "engine/net/event_loop.hpp"
#include "engine/net/fixed_answer.hpp"
#include "engine/net/open_budget.hpp"

namespace amble {

struct LookupFailure {
    /// The name does not exist, as opposed to there being no answer.
    bool no_such_host = false;
    std::string cause;
};

/// A host's addresses, the one to try first at the front. Never empty.
using Lookup = std::expected<std::vector<IpAddress>, LookupFailure>;

/// "localhost" and every name under it, which mean this machine (RFC 6761 section 6.3).
bool is_localhost(std::string_view host);

/// DNS through c-ares, with a cache. The gate must know an address before the request is made,
/// so libcurl never looks a site up.
class Resolver {
public:
    using Callback = std::function<void(const Lookup&)>;

    /// `servers` is a list such as "127.0.0.1:5353,[::1]:53", or empty for the system's.
    Resolver(EventLoop& loop, std::vector<FixedAnswer> fixed, std::string servers = {});
    ~Resolver();

    /// Calls back at once if the answer is known, and otherwise from the event loop.
    void resolve(std::string_view host, Callback callback);

    /// Makes the host's next address its first, after `address` took no connection.
    void demote(std::string_view host, const IpAddress& address);

    /// The names that wait for their lookup to begin.
    std::size_t backlog() const { return backlog_.size(); }

private:
    class Channel;

    struct Entry {
        Lookup lookup;
        Time expires;
        Time asked_at;
        std::vector<Callback> waiting;
    };

    void start_lookups();
    void answer(const std::string& host, Lookup lookup, Duration lifetime);

    EventLoop& loop_;
    std::vector<FixedAnswer> fixed_;
    std::string servers_;
    StringMap<Entry> cache_;
    std::deque<std::string> backlog_;
    OpenBudget budget_;
    EventLoop::Timer room_timer_;
    /// Made on first use: many runs need no DNS at all.
    std::unique_ptr<Channel> channel_;
};

}  // namespace amble
