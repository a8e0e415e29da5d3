#include "engine/net/network_thread.hpp"

#include <exception>
#include <future>

namespace amble {

/// Listens on the thread, and tells the real listener at home. The body is read on while the
/// listener makes up its mind, since to wait for it would cost every request a round trip.
class NetworkThread::Relay final : public FetchListener {
public:
    Relay(NetworkThread& owner, FetchListener& listener) : owner_(owner), listener_(listener) {}

    bool may_send() const override { return listener_.may_send(); }

    bool on_head(const ResponseHead& head) override {
        owner_.to_home_.post([this, head] { tell_head(head); });
        return true;
    }

    void on_done(HttpResponse response) override {
        owner_.to_home_.post(
            [this, done = std::move(response)]() mutable { tell_done(std::move(done)); });
    }

private:
    void tell_head(const ResponseHead& head) {
        wants_body_ = listener_.on_head(head);
        if (!wants_body_) {
            // By then this may be gone, but no later relay can have started in its place.
            owner_.to_thread_.post(
                [&connections = owner_.connections_,
                 key = static_cast<const FetchListener*>(this)] { connections.drop_body(key); });
        }
    }

    void tell_done(HttpResponse response) {
        const auto self = owner_.relays_.extract(this);
        if (!wants_body_ && !response.body.empty()) {
            response.body = std::string();
            response.cut = Cut::unwanted;
            if (response.error && response.error->kind != FetchError::Kind::stopped) {
                response.error.reset();
            }
        }
        listener_.on_done(std::move(response));
    }

    NetworkThread& owner_;
    FetchListener& listener_;
    bool wants_body_ = true;
};

NetworkThread::NetworkThread(EventLoop& home, TransferCommons& commons, std::size_t most_kept)
    : to_home_(home),
      to_thread_(loop_),
      connections_(loop_, commons, most_kept),
      thread_([this] { serve(); }) {}

NetworkThread::~NetworkThread() {
    to_thread_.post([this] { is_closing_ = true; });
}

void NetworkThread::serve() {
    while (!is_closing_) {
        try {
            loop_.run_once(Time::max());
        } catch (...) {
            to_home_.post(
                [failure = std::current_exception()] { std::rethrow_exception(failure); });
            to_thread_.post([] {});
        }
    }
}

void NetworkThread::start(HttpRequest request, FetchListener& listener) {
    auto owned = std::make_unique<Relay>(*this, listener);
    Relay* relay = owned.get();
    relays_.emplace(relay, std::move(owned));
    ++unstarted_;
    to_thread_.post([this, relay, wanted = std::move(request)]() mutable {
        if (unstarted_-- == most_unstarted) {
            to_home_.post([] {});
        }
        connections_.start(std::move(wanted), *relay);
    });
}

void NetworkThread::stop_all() {
    const auto stopped = std::make_shared<std::promise<void>>();
    const std::future<void> done = stopped->get_future();
    to_thread_.post([this, stopped] {
        connections_.stop_all();
        stopped->set_value();
    });
    done.wait();
    to_home_.deliver();
}

}  // namespace amble
