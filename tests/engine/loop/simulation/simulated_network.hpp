#pragma once

#include <functional>
#include <list>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/loop/thread_pool.hpp"
#include "engine/loop/transport.hpp"

namespace amble::test {

struct Served {
    int status = 200;
    std::string body;
    std::optional<Duration> retry_after;
    /// Before its head.
    Duration thinks = 20ms;
    /// On the line.
    Bytes size = kilobytes(1);
    /// As after a GOAWAY.
    bool is_turned_away = false;
};

/// A request that reached its server.
struct Arrival {
    Url url;
    IpAddress address;
    Served served;
    /// On a steady clock.
    Time start;
    Time end;
    Time time_of_day;
};

/// What lies beyond the machine. A test changes it as the run goes on.
struct Internet {
    enum class Resolver { works, denies_all, is_silent };

    std::map<std::string, std::vector<IpAddress>, std::less<>> names;
    Resolver resolver = Resolver::works;
    bool has_routes = true;
    /// No packet gets through, the resolver's aside.
    bool drops_all = false;
    std::set<IpAddress> silent;
    std::set<IpAddress> refusing;
    std::set<IpAddress> unrouted;
    /// A second. Replies share it equally.
    Bytes line = megabytes(1000);
    std::function<Served(const Url&)> serve = [](const Url&) { return Served{}; };

    /// By the time since the clock's start.
    std::multimap<Duration, std::function<void()>> events;
    std::list<Arrival> arrivals;
    /// Whether they arrived or not.
    std::size_t tries = 0;
};

/// It moves the `VirtualClock` whenever the engine would wait.
class SimulatedNetwork final : public Transport {
public:
    SimulatedNetwork(EventLoop& loop, Internet& internet, std::function<ThreadPool&()> threads)
        : loop_(loop), internet_(internet), threads_(std::move(threads)) {}

    void resolve(std::string_view host, Resolver::Callback callback) override;
    void probe(std::string name, std::function<void(bool)> callback) override;
    void forget(std::string_view /*host*/) override {}
    void demote(std::string_view host, const IpAddress& address) override;
    std::size_t lookups_waiting() const override { return 0; }
    bool has_route(const IpAddress& address) const override;

    Time room_at() const override { return Time::min(); }
    void start(HttpRequest request, FetchListener& listener) override;
    void stop_all() override;
    bool add_intermediate(std::string_view /*url*/, std::string_view /*body*/) override {
        return false;
    }
    void wait(Time deadline) override;

private:
    struct Exchange {
        HttpRequest request;
        FetchListener* listener;
        Time start;
        /// Of its start. The clock may be set while it is on its way.
        Time time_of_day = wall_time();
        /// Null until it has connected.
        Arrival* arrival = nullptr;
        Time answers_at;
        HttpResponse response;
    };

    void after(Duration delay, std::function<void()> event);
    bool tick(Duration step);
    /// True once it has ended.
    bool advance(Exchange& exchange, Bytes share);
    void arrive(Exchange& exchange);
    void end(Exchange& exchange);

    EventLoop& loop_;
    Internet& internet_;
    std::function<ThreadPool&()> threads_;
    std::map<std::string, std::vector<IpAddress>, std::less<>> cache_;
    std::multimap<Time, std::function<void()>> answers_;
    std::list<Exchange> open_;
};

}  // namespace amble::test
