#include "engine/net/connections.hpp"

#include <sys/socket.h>

#include <algorithm>

#include "base/hash.hpp"
#include "engine/net/kept_hosts.hpp"

namespace amble {
namespace {

/// libcurl scans a multi handle's connections on each request, which gets slow past this many.
constexpr std::size_t connections_a_pool = 250;
/// Each look goes through all open requests.
constexpr Duration least_between_looks = 50ms;

/// After an ordinary close the kernel goes on sending until the request's time is up, by when its
/// site may be another worker's.
void drop_unsent_on_close(int socket) {
    const linger at_once{.l_onoff = 1, .l_linger = 0};
    setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

}  // namespace

/// A libcurl multi handle on the event loop, with the connections to a share of the hosts.
class Connections::Pool {
public:
    Pool(Connections& owner, std::size_t connections)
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

    Connections& owner_;
    KeptHosts kept_;
    bool is_stopping_ = false;
    EventLoop::Timer timer_;
    MultiHandle multi_;
};

Connections::Connections(EventLoop& loop, TransferCommons& commons, std::size_t most_kept)
    : loop_(loop),
      most_kept_(std::max<std::size_t>(most_kept, 1)),
      context_{.commons = commons,
               .clock = loop.clock(),
               .began_waiting = [this] { look_again_by(loop_.now() + least_between_looks); }},
      deadline_timer_(loop, [this] { look_after_deadlines(); }),
      pools_((most_kept_ + connections_a_pool - 1) / connections_a_pool) {}

Connections::~Connections() {
    for (const auto& [listener, open] : open_) {
        curl_multi_remove_handle(open.pool->handle(), open.transfer->handle());
    }
}

Connections::Pool& Connections::pool_for(std::string_view host) {
    std::unique_ptr<Pool>& pool = pools_[static_cast<std::uint32_t>(hash64(host)) % pools_.size()];
    if (!pool) {
        pool = std::make_unique<Pool>(*this, most_kept_ / pools_.size());
    }
    return *pool;
}

void Connections::start(HttpRequest request, FetchListener& listener) {
    if (idle_.empty()) {
        idle_.push_back(std::make_unique<Transfer>(context_));
    }
    Transfer* transfer = idle_.back().get();
    Pool& pool = pool_for(request.url.host());
    request.keep_alive = request.keep_alive && pool.kept().admit(request.url.host(), loop_.now());
    transfer->prepare(std::move(request), listener);
    look_again_by(transfer->deadline().value_or(Time::max()));
    open_.emplace(&listener, Open{std::move(idle_.back()), &pool});
    idle_.pop_back();
    if (const CURLMcode code = curl_multi_add_handle(pool.handle(), transfer->handle());
        code != CURLM_OK) {
        throw Failure(
            cannot_do(std::string("cannot start a request: ") + curl_multi_strerror(code)));
    }
}

void Connections::drop_body(const FetchListener* listener) {
    const auto found = open_.find(listener);
    if (found != open_.end() && found->second.transfer->drop_body()) {
        finish(*found->second.transfer, CURLE_WRITE_ERROR);
    }
}

void Connections::look_again_by(Time when) {
    next_look_ = std::min(next_look_, when);
    deadline_timer_.set(next_look_);
}

/// Ends the requests that are overdue, and lets large downloads go on that have waited for room.
void Connections::look_after_deadlines() {
    const Time now = loop_.now();
    next_look_ = Time::max();
    std::vector<Transfer*> overdue;
    for (const auto& [listener, open] : open_) {
        Transfer& transfer = *open.transfer;
        if (transfer.is_waiting() && context_.commons.large_downloads < most_large_downloads) {
            transfer.go_on();
        }
        if (transfer.is_waiting()) {
            // The download that makes room may be another thread's.
            look_again_by(now + least_between_looks);
        } else if (const auto deadline = transfer.deadline(); deadline && *deadline <= now) {
            overdue.push_back(&transfer);
        } else if (deadline) {
            look_again_by(std::max(*deadline, now + least_between_looks));
        }
    }
    for (Transfer* transfer : overdue) {
        finish(*transfer, CURLE_OPERATION_TIMEDOUT);
    }
}

void Connections::stop_all() {
    while (!open_.empty()) {
        const Open& open = open_.begin()->second;
        open.pool->begin_stopping();
        finish(*open.transfer, CURLE_ABORTED_BY_CALLBACK, true);
    }
}

void Connections::finish(Transfer& transfer, CURLcode result, bool stopped) {
    FetchListener& listener = transfer.listener();
    Open open = std::move(open_.extract(&listener).mapped());
    curl_multi_remove_handle(open.pool->handle(), transfer.handle());
    HttpResponse response = transfer.finish(result);
    if (stopped) {
        response.error = {FetchError::Kind::stopped, "amble stopped before the reply was complete"};
    }
    idle_.push_back(std::move(open.transfer));
    listener.on_done(std::move(response));
}

}  // namespace amble
