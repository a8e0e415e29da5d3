#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "engine/net/event_loop.hpp"
#include "engine/net/fixed_answer.hpp"
#include "engine/net/lookup.hpp"
#include "engine/net/open_budget.hpp"

namespace amble {

class DnsChannel;

/// "localhost" and every name under it, which mean this machine (RFC 6761 section 6.3).
bool is_localhost(std::string_view host);

/// DNS through c-ares, with a cache. The gate must know an address before the request is made,
/// so libcurl never looks a site up.
class Resolver {
public:
    using Callback = std::function<void(const Lookup&)>;

    /// `servers` is a list such as "127.0.0.1:5353,[::1]:53", or empty for the system's. The
    /// system's search domains apply to `typed_hosts` alone.
    Resolver(EventLoop& loop, std::vector<FixedAnswer> fixed, std::string servers = {},
             StringSet typed_hosts = {});
    ~Resolver();

    /// Calls back at once if the answer is known, and otherwise from the event loop.
    void resolve(std::string_view host, Callback callback);

    /// Makes the host's next address its first, after `address` took no connection.
    void demote(std::string_view host, const IpAddress& address);

    /// Drops a failed lookup from the cache. Addresses stay.
    void forget(std::string_view host);

    /// Tells from the event loop whether the servers give `name` an address, or if it is empty,
    /// whether they know the root. It passes the cache and the backlog by, and waits about two
    /// seconds for each server.
    void probe(std::string name, std::function<void(bool works)> callback);

    /// The names that wait for their lookup to begin.
    std::size_t backlog() const { return backlog_.size(); }

private:
    struct Entry {
        Lookup lookup;
        Time expires;
        Time asked_at;
        std::vector<Callback> waiting;
    };

    DnsChannel& channel_for(std::string_view host, bool probes);
    void start_lookups();
    void answer(const std::string& host, Lookup lookup, Duration lifetime);

    EventLoop& loop_;
    std::vector<FixedAnswer> fixed_;
    std::string servers_;
    StringSet typed_hosts_;
    std::filesystem::file_time_type settings_changed_at_;
    StringMap<Entry> cache_;
    std::deque<std::string> backlog_;
    OpenBudget budget_;
    EventLoop::Timer room_timer_;
    /// By whether each searches and probes. Made on first use: many runs need no DNS at all.
    std::map<std::pair<bool, bool>, std::unique_ptr<DnsChannel>> channels_;
};

/// One lookup outside a run, of a name that the user gave.
Lookup look_up_and_wait(std::string_view typed_host, std::vector<FixedAnswer> fixed,
                        std::string servers);

}  // namespace amble
