#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>

#include "base/serve/local_server.hpp"
#include "base/time.hpp"

// The demo's site. Its pages are written in web/demo, whose pages.txt describes the format.
namespace amble::demo {

/// One version of the site.
struct Edition {
    /// From 1.
    int number = 1;
    Time first_published_at;
    Time published_at;
};

/// What the site itself counted of its visitors' requests.
struct Observations {
    std::uint64_t requests = 0;
    /// Requests for paths that its robots.txt disallows.
    std::uint64_t disallowed = 0;
    /// Answered with 429.
    std::uint64_t refusals = 0;
    /// Sent before a Retry-After had run out.
    std::uint64_t too_early = 0;
};

/// A small site on loopback, with planted faults, a rate limit and pages that change. It links to
/// no other site. Any thread may call it.
class Site {
public:
    /// At 127.0.0.`host`. With no port, the usual one if that is free. Throws `Failure`.
    explicit Site(std::optional<int> port = {}, int host = 1);

    /// Of its home page.
    std::string url() const { return server_.origin() + "/"; }
    int port() const { return server_.port(); }
    Observations observations() const;

    /// Publishes the next edition: a price changes, and after the first, pages come, go and move.
    void change();
    /// From now on it calls `change` at this interval.
    void keep_changing(Duration every);
    /// The forecasts allow two requests in three seconds, unless this is off.
    void limit_rate(bool is_on);

private:
    serve::Response answer(const serve::Request& request);
    std::optional<serve::Response> refusal(Time now);
    void publish(int number);

    mutable std::mutex mutex_;
    Clock clock_;
    Edition edition_;
    std::optional<Duration> changes_every_;
    std::map<std::string, serve::Response> contents_;
    bool limits_rate_ = true;
    std::deque<Time> recent_forecasts_;
    Time retry_at_;
    Observations observations_;
    /// Last, so that its threads end first.
    serve::LocalServer server_;
};

}  // namespace amble::demo
