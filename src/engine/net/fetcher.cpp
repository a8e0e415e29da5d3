#include "engine/net/fetcher.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <thread>

#include "engine/net/connections.hpp"
#include "engine/net/network_thread.hpp"

namespace amble {
namespace {

constexpr std::size_t most_fresh_requests = 1000;
constexpr std::size_t most_open_requests = 6000;
/// On the loop, and again on all the threads together.
constexpr std::size_t most_kept_connections = 8000;
constexpr std::size_t most_network_threads = 32;
/// A thread needs a few descriptors of its own.
constexpr std::size_t least_sockets_a_thread = 128;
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

std::size_t connections_to_keep(std::size_t sockets, const OpenBudget& budget) {
    return std::min((sockets - budget.most()) / 2, most_kept_connections);
}

std::size_t thread_count(std::size_t sockets) {
    const std::size_t wanted =
        std::clamp<std::size_t>(std::thread::hardware_concurrency(), 2, most_network_threads);
    return std::min(wanted, sockets / least_sockets_a_thread);
}

}  // namespace

/// Counts a request against the budget for as long as it is open.
class Fetcher::Counted final : public FetchListener {
public:
    Counted(Fetcher& owner, FetchListener& listener)
        : owner_(owner), listener_(listener), since_(owner.loop_.now()) {
        owner_.budget_.open(since_);
    }

    bool may_send() const override { return listener_.may_send(); }
    bool on_head(const ResponseHead& head) override { return listener_.on_head(head); }
    void on_done(HttpResponse response) override {
        const auto self = owner_.open_.extract(this);
        owner_.budget_.close(since_);
        listener_.on_done(std::move(response));
    }

private:
    Fetcher& owner_;
    FetchListener& listener_;
    Time since_;
};

Fetcher::Fetcher(EventLoop& loop)
    : loop_(loop),
      sockets_(socket_budget()),
      budget_(most_fresh_requests, std::clamp<std::size_t>(sockets_ / 2, 1, most_open_requests)),
      commons_(std::make_unique<TransferCommons>()),
      here_(std::make_unique<Connections>(loop, *commons_, connections_to_keep(sockets_, budget_))),
      threads_(thread_count(sockets_)) {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    if (started != CURLE_OK) {
        throw Failure(
            cannot_do(std::string("cannot start libcurl: ") + curl_easy_strerror(started)));
    }
}

Fetcher::~Fetcher() = default;

Time Fetcher::room_at() const {
    const bool is_one_behind =
        std::ranges::any_of(threads_, [](const auto& one) { return one && one->is_behind(); });
    return is_one_behind ? Time::max() : budget_.room_at();
}

NetworkThread* Fetcher::thread_for(const Url& url) {
    if (!url.is_https() || threads_.empty() || https_hosts_here_.contains(url.host())) {
        return nullptr;
    }
    if (https_hosts_here_.size() < https_hosts_on_the_loop) {
        https_hosts_here_.emplace(url.host());
        return nullptr;
    }
    // The high bits, since the low ones choose the pool there.
    std::unique_ptr<NetworkThread>& thread =
        threads_[(hash64(url.host()) >> 32U) % threads_.size()];
    if (!thread) {
        thread = std::make_unique<NetworkThread>(
            loop_, *commons_, connections_to_keep(sockets_, budget_) / threads_.size());
    }
    return thread.get();
}

void Fetcher::start(HttpRequest request, FetchListener& listener) {
    auto owned = std::make_unique<Counted>(*this, listener);
    Counted& counted = *owned;
    open_.emplace(&counted, std::move(owned));
    if (NetworkThread* thread = thread_for(request.url)) {
        thread->start(std::move(request), counted);
    } else {
        here_->start(std::move(request), counted);
    }
}

void Fetcher::stop_all() {
    here_->stop_all();
    for (const auto& thread : threads_) {
        if (thread) {
            thread->stop_all();
        }
    }
}

bool Fetcher::add_intermediate(std::string_view issuer_url, std::string_view body) {
    return commons_->tls.add_intermediate(issuer_url, body);
}

}  // namespace amble
