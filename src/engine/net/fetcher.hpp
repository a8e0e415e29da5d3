#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "engine/net/event_loop.hpp"
#include "engine/net/http.hpp"
#include "engine/net/open_budget.hpp"

namespace amble {

class Transfer;

/// Receives the events of one request. It must live until `on_done`.
class FetchListener {
public:
    virtual ~FetchListener() = default;

    /// Asked once the connection is made, just before the request is written. False stops it.
    virtual bool may_send() const { return true; }
    /// Returns whether the body is wanted. It runs inside libcurl, so it must not throw or fetch.
    virtual bool on_head(const ResponseHead& head) = 0;
    virtual void on_done(HttpResponse response) = 0;
};

/// Sends each request exactly once, over HTTP/1.1 or 2. It follows no redirect, decodes no body and
/// keeps no cookie.
class Fetcher {
public:
    /// Keeps within the process's limit on open files.
    explicit Fetcher(EventLoop& loop);
    ~Fetcher();

    /// When another request may start, unless one ends first.
    Time room_at() const { return budget_.room_at(); }
    void start(HttpRequest request, FetchListener& listener);
    /// Ends every open request with `FetchError::Kind::stopped`.
    void stop_all();

private:
    class Pool;

    struct Open {
        std::unique_ptr<Transfer> transfer;
        Pool* pool;
        Time since;
    };

    Pool& pool_for(std::string_view host);
    void finish(Transfer& transfer, int curl_code, bool stopped = false);
    void look_after_downloads();
    void look_again_by(Time when);

    EventLoop& loop_;
    /// Half of the sockets may be in use, and the rest may lie idle.
    std::size_t sockets_;
    OpenBudget budget_;
    int large_downloads_ = 0;
    Time next_look_ = Time::max();
    EventLoop::Timer download_timer_;
    std::vector<std::unique_ptr<Pool>> pools_;
    std::vector<std::unique_ptr<Transfer>> idle_;
    std::unordered_map<Transfer*, Open> open_;
};

}  // namespace amble
