#include "engine/loop/transport.hpp"

#include <utility>

#include "engine/net/route.hpp"

namespace amble {
namespace {

class RealTransport final : public Transport {
public:
    RealTransport(EventLoop& loop, const Settings& settings)
        : loop_(loop),
          resolver_(loop, settings.fixed_answers, settings.dns_servers, settings.guard.named_hosts),
          fetcher_(loop) {}

    void resolve(std::string_view host, Resolver::Callback callback) override {
        resolver_.resolve(host, std::move(callback));
    }
    void probe(std::string name, std::function<void(bool)> callback) override {
        resolver_.probe(std::move(name), std::move(callback));
    }
    void forget(std::string_view host) override { resolver_.forget(host); }
    void demote(std::string_view host, const IpAddress& address) override {
        resolver_.demote(host, address);
    }
    std::size_t lookups_waiting() const override { return resolver_.backlog(); }
    bool has_route(const IpAddress& address) const override { return amble::has_route(address); }

    Time room_at() const override { return fetcher_.room_at(); }
    void start(HttpRequest request, FetchListener& listener) override {
        fetcher_.start(std::move(request), listener);
    }
    void stop_all() override { fetcher_.stop_all(); }
    bool add_intermediate(std::string_view issuer_url, std::string_view body) override {
        return fetcher_.add_intermediate(issuer_url, body);
    }

    void wait(Time deadline) override { loop_.run_once(deadline); }

private:
    EventLoop& loop_;
    Resolver resolver_;
    Fetcher fetcher_;
};

}  // namespace

std::unique_ptr<Transport> real_transport(EventLoop& loop, const Settings& settings) {
    return std::make_unique<RealTransport>(loop, settings);
}

}  // namespace amble
