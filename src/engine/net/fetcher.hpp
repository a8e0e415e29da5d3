#pragma once

#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"
#include "engine/net/event_loop.hpp"
#include "engine/net/fetch_listener.hpp"
#include "engine/net/open_budget.hpp"

namespace amble {

class Connections;
class NetworkThread;
struct TransferCommons;

/// Sends each request exactly once, over HTTP/1.1 or 2. It follows no redirect, decodes no body and
/// keeps no cookie. It is used from one event loop, and calls back there.
///
/// A TLS handshake costs more than all else about a page, so HTTPS hosts are spread over threads.
/// Plain HTTP, and the first few HTTPS hosts, stay on the loop: they would only pay for the hop.
class Fetcher {
public:
    static constexpr std::size_t https_hosts_on_the_loop = 8;

    /// Keeps within the process's limit on open files.
    explicit Fetcher(EventLoop& loop);
    ~Fetcher();

    /// When another request may start, unless the loop has an event first.
    Time room_at() const;
    void start(HttpRequest request, FetchListener& listener);
    /// Ends every open request, with `FetchError::Kind::stopped` unless its reply is all there.
    void stop_all();

    /// Takes what a `FetchError::issuer_url` gave, to complete chains with from now on. False if it
    /// is no certificate.
    bool add_intermediate(std::string_view issuer_url, std::string_view body);

private:
    class Counted;

    /// Null for a request that stays on the loop.
    NetworkThread* thread_for(const Url& url);

    EventLoop& loop_;
    /// Half of the sockets may be in use, and the rest may lie idle.
    std::size_t sockets_;
    OpenBudget budget_;
    StringSet https_hosts_here_;
    std::unordered_map<const Counted*, std::unique_ptr<Counted>> open_;
    std::unique_ptr<TransferCommons> commons_;
    std::unique_ptr<Connections> here_;
    /// Each starts with its first request.
    std::vector<std::unique_ptr<NetworkThread>> threads_;
};

}  // namespace amble
