#include "engine/net/fetcher.hpp"

#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>

#include "base/hash.hpp"
#include "engine/net/kept_hosts.hpp"
#include "engine/net/transfer.hpp"

namespace amble {
namespace {

/// libcurl scans a multi handle's connections on each request, which gets slow past this many.
constexpr std::size_t connections_a_pool = 250;
constexpr std::size_t most_pools = 32;
constexpr std::size_t most_fresh_requests = 1000;
constexpr std::size_t most_open_requests = 6000;
/// Each look goes through all open requests.
constexpr Duration least_between_looks = 50ms;
/// For the workspace, the log, DNS and the pools themselves.
constexpr std::size_t descriptors_kept_back = 128;

/// Raises the soft limit as far as allowed, and returns what is left for sockets.
std::size_t socket_budget() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = std::max<rlim_t>(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 65536));
    setrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur - std::min<rlim_t>(descriptors_kept_back, limit.rlim_cur / 2);
}

/// After an ordinary close the kernel goes on sending until the request's time is up, by when its
/// site may be another worker's.
void drop_unsent_on_close(int socket) {
    const linger at_once{.l_onoff = 1, .l_linger = 0};
    setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

}  // namespace

/// A libcurl multi handle on the event loop, with the connections to a share of the hosts.
class Fetcher::Pool {
public:
    Pool(Fetcher& owner, std::size_t connections)
        : owner_(owner),
          // The rest is for requests that are under way, which libcurl counts too.
          kept_(connections - (connections / 8)),
          timer_(owner.loop_, [this] { act(CURL_SOCKET_TIMEOUT, {}); }),
          multi_(curl_multi_init()) {
        curl_multi_setopt(handle(), CURLMOPT_SOCKETFUNCTION, on_socket);
        curl_multi_setopt(handle(), CURLMOPT_SOCKETDATA, this);
        curl_multi_setopt(handle(), CURLMOPT_TIMERFUNCTION, on_timer);
        curl_multi_setopt(handle(), CURLMOPT_TIMERDATA, this);
        curl_multi_setopt(handle(), CURLMOPT_MAXCONNECTS, static_cast<long>(connections));
    }

    CURLM* handle() const { return multi_.get(); }
    KeptHosts& kept() { return kept_; }
    void begin_stopping() { is_stopping_ = true; }

private:
    static int on_socket(CURL* /*easy*/, curl_socket_t fd, int what, void* self, void* /*own*/) {
        auto* pool = static_cast<Pool*>(self);
        if (what == CURL_POLL_REMOVE) {
            if (pool->is_stopping_) {
                drop_unsent_on_close(fd);
            }
            pool->owner_.loop_.forget(fd);
            return 0;
        }
        const Readiness wanted{(what & CURL_POLL_IN) != 0, (what & CURL_POLL_OUT) != 0};
        pool->owner_.loop_.watch(
            fd, wanted, [pool](int ready_fd, Readiness ready) { pool->act(ready_fd, ready); });
        return 0;
    }

    static int on_timer(CURLM* /*multi*/, long milliseconds, void* self) {
        auto* pool = static_cast<Pool*>(self);
        if (milliseconds < 0) {
            pool->timer_.clear();
        } else {
            pool->timer_.set(pool->owner_.loop_.now() + std::chrono::milliseconds(milliseconds));
        }
        return 0;
    }

    void act(curl_socket_t fd, Readiness ready) {
        const int events =
            (ready.readable ? CURL_CSELECT_IN : 0) | (ready.writable ? CURL_CSELECT_OUT : 0);
        int count = 0;
        curl_multi_socket_action(handle(), fd, events, &count);
        while (const CURLMsg* message = curl_multi_info_read(handle(), &count)) {
            Transfer* transfer = nullptr;
            curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
            owner_.finish(*transfer, message->data.result);
        }
        // libcurl says nothing when its next deadline is the one that just fired.
        if (long wait = -1;
            fd == CURL_SOCKET_TIMEOUT && curl_multi_timeout(handle(), &wait) == CURLM_OK) {
            on_timer(handle(), wait, this);
        }
    }

    Fetcher& owner_;
    KeptHosts kept_;
    bool is_stopping_ = false;
    EventLoop::Timer timer_;
    MultiHandle multi_;
};

Fetcher::Fetcher(EventLoop& loop)
    : loop_(loop),
      sockets_(socket_budget()),
      budget_(most_fresh_requests, std::clamp<std::size_t>(sockets_ / 2, 1, most_open_requests)),
      download_timer_(loop, [this] { look_after_downloads(); }) {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (started != CURLE_OK) {
        throw Failure(
            cannot_do(std::string("cannot start libcurl: ") + curl_easy_strerror(started)));
    }
    pools_.resize(
        std::clamp<std::size_t>((sockets_ - budget_.most()) / connections_a_pool, 1, most_pools));
}

Fetcher::~Fetcher() {
    for (const auto& [transfer, open] : open_) {
        curl_multi_remove_handle(open.pool->handle(), transfer->handle());
    }
}

Fetcher::Pool& Fetcher::pool_for(std::string_view host) {
    std::unique_ptr<Pool>& pool = pools_[hash64(host) % pools_.size()];
    if (!pool) {
        pool = std::make_unique<Pool>(*this, std::min(connections_a_pool, budget_.most()));
    }
    return *pool;
}

void Fetcher::start(HttpRequest request, FetchListener& listener) {
    if (idle_.empty()) {
        idle_.push_back(std::make_unique<Transfer>(loop_.clock(), large_downloads_));
    }
    Transfer* transfer = idle_.back().get();
    Pool& pool = pool_for(request.url.host());
    const Time now = loop_.now();
    request.keep_alive = request.keep_alive && pool.kept().admit(request.url.host(), now);
    transfer->prepare(std::move(request), listener);
    look_again_by(transfer->deadline().value_or(Time::max()));
    budget_.open(now);
    open_.emplace(transfer, Open{std::move(idle_.back()), &pool, now});
    idle_.pop_back();
    if (const CURLMcode code = curl_multi_add_handle(pool.handle(), transfer->handle());
        code != CURLM_OK) {
        throw Failure(
            cannot_do(std::string("cannot start a request: ") + curl_multi_strerror(code)));
    }
}

void Fetcher::look_again_by(Time when) {
    next_look_ = std::min(next_look_, when);
    download_timer_.set(next_look_);
}

/// Ends the requests that are overdue, and lets large downloads go on that have waited for room.
void Fetcher::look_after_downloads() {
    const Time now = loop_.now();
    next_look_ = Time::max();
    std::vector<Transfer*> overdue;
    for (const auto& [transfer, open] : open_) {
        if (transfer->is_waiting() && large_downloads_ < most_large_downloads) {
            transfer->go_on();
        }
        if (const auto deadline = transfer->deadline(); deadline && *deadline <= now) {
            overdue.push_back(transfer);
        } else if (deadline) {
            look_again_by(std::max(*deadline, now + least_between_looks));
        }
    }
    for (Transfer* transfer : overdue) {
        finish(*transfer, CURLE_OPERATION_TIMEDOUT);
    }
}

void Fetcher::stop_all() {
    while (!open_.empty()) {
        open_.begin()->second.pool->begin_stopping();
        finish(*open_.begin()->first, CURLE_ABORTED_BY_CALLBACK, true);
    }
}

void Fetcher::finish(Transfer& transfer, int curl_code, bool stopped) {
    Open open = std::move(open_.extract(&transfer).mapped());
    budget_.close(open.since);
    curl_multi_remove_handle(open.pool->handle(), transfer.handle());
    FetchListener& listener = transfer.listener();
    if (large_downloads_ == most_large_downloads) {
        look_again_by(loop_.now());
    }
    HttpResponse response = transfer.finish(static_cast<CURLcode>(curl_code));
    if (stopped) {
        response.error = {FetchError::Kind::stopped, "amble stopped before the reply was complete"};
    }
    idle_.push_back(std::move(open.transfer));
    listener.on_done(std::move(response));
}

}  // namespace amble
