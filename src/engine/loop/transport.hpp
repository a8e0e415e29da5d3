#pragma once

#include <functional>
#include <memory>
#include <random>

#include "engine/net/fetcher.hpp"
#include "engine/net/resolver.hpp"
#include "engine/settings/settings.hpp"

namespace amble {

/// All that the engine does beyond its machine. Tests put a simulation in its place.
/// See `Resolver` and `Fetcher` for what each call means.
class Transport {
public:
    virtual ~Transport() = default;

    virtual void resolve(std::string_view host, Resolver::Callback callback) = 0;
    virtual void probe(std::string name, std::function<void(bool)> callback) = 0;
    virtual void forget(std::string_view host) = 0;
    virtual void demote(std::string_view host, const IpAddress& address) = 0;
    virtual std::size_t lookups_waiting() const = 0;
    virtual bool has_route(const IpAddress& address) const = 0;

    virtual Time room_at() const = 0;
    virtual void start(HttpRequest request, FetchListener& listener) = 0;
    virtual void stop_all() = 0;
    virtual bool add_intermediate(std::string_view issuer_url, std::string_view body) = 0;

    /// Gives the event loop one turn, which ends by `deadline`.
    virtual void wait(Time deadline) = 0;
};

std::unique_ptr<Transport> real_transport(EventLoop& loop, const Settings& settings);

/// What no setting decides, and a simulation must.
struct Surroundings {
    std::function<std::unique_ptr<Transport>(EventLoop&, const Settings&)> transport =
        real_transport;
    /// For random gaps.
    std::uint64_t seed = std::random_device()();
};

}  // namespace amble
