#include "engine/loop/simulation/simulated_network.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/loop/simulation/virtual_clock.hpp"

namespace amble::test {
namespace {

constexpr Duration tick_length = 20ms;

ResponseHead head_of(const Served& served) {
    const std::string wait =
        served.retry_after ? fmt::format("Retry-After: {}\r\n", *served.retry_after / 1s) : "";
    return ResponseHead(
        fmt::format("HTTP/1.1 {} X\r\nContent-Type: text/plain\r\n{}\r\n", served.status, wait));
}

FetchError error_of(FetchError::Kind kind, FetchError::Reason reason, std::string cause) {
    FetchError error{kind, std::move(cause)};
    error.reason = reason;
    return error;
}

}  // namespace

void SimulatedNetwork::after(Duration delay, std::function<void()> event) {
    answers_.emplace(loop_.now() + delay, std::move(event));
}

void SimulatedNetwork::resolve(std::string_view host, Resolver::Callback callback) {
    if (const auto known = cache_.find(host); known != cache_.end()) {
        callback(known->second);
        return;
    }
    const auto found = internet_.names.find(host);
    const bool is_silent =
        internet_.resolver == Internet::Resolver::is_silent || !internet_.has_routes;
    if (is_silent || internet_.resolver != Internet::Resolver::works ||
        found == internet_.names.end()) {
        after(is_silent ? 14s : tick_length, [=] {
            callback(std::unexpected(
                LookupFailure{!is_silent, is_silent ? "no DNS answer" : "no such host"}));
        });
        return;
    }
    after(tick_length, [=, this] { callback(cache_.insert(*found).first->second); });
}

void SimulatedNetwork::probe(std::string name, std::function<void(bool)> callback) {
    const bool is_silent =
        internet_.resolver == Internet::Resolver::is_silent || !internet_.has_routes;
    const bool works = !is_silent && internet_.resolver == Internet::Resolver::works &&
                       (name.empty() || internet_.names.contains(name));
    after(is_silent ? 2s : tick_length, [=] { callback(works); });
}

void SimulatedNetwork::demote(std::string_view host, const IpAddress& address) {
    if (auto& addresses = cache_.find(host)->second; addresses.front() == address) {
        std::ranges::rotate(addresses, addresses.begin() + 1);
    }
}

bool SimulatedNetwork::has_route(const IpAddress& address) const {
    return internet_.has_routes && !internet_.unrouted.contains(address);
}

void SimulatedNetwork::start(HttpRequest request, FetchListener& listener) {
    ++internet_.tries;
    open_.push_back({std::move(request), &listener, loop_.now()});
}

void SimulatedNetwork::stop_all() {
    for (Exchange& exchange : std::exchange(open_, {})) {
        exchange.response.error = {FetchError::Kind::stopped, "stopped"};
        end(exchange);
    }
}

void SimulatedNetwork::wait(Time deadline) {
    // The threads' work takes no virtual time.
    if (!threads_().is_idle()) {
        loop_.run_once(loop_.now() + 1ms);
        return;
    }
    while (!tick(std::clamp<Duration>(std::max(deadline, loop_.now()) - loop_.now(), 1us,
                                      tick_length)) &&
           loop_.now() < deadline) {
    }
    loop_.run_once(Time::min());
}

/// True if the engine has news.
bool SimulatedNetwork::tick(Duration step) {
    VirtualClock::advance(step);
    bool has_news = false;
    const auto ring = [&has_news](auto& events, auto now) {
        for (; !events.empty() && events.begin()->first <= now; has_news = true) {
            events.extract(events.begin()).mapped()();
        }
    };
    ring(internet_.events, VirtualClock::elapsed());
    ring(answers_, loop_.now());
    const auto receiving = std::ranges::count_if(
        open_, [](const Exchange& one) { return one.response.head.status().has_value(); });
    const double bytes = static_cast<double>(internet_.line.count) * to_seconds(step);
    const Bytes share{
        static_cast<std::uint64_t>(bytes / static_cast<double>(std::max(receiving, 1L)))};
    for (auto exchange = open_.begin(); exchange != open_.end();) {
        if (advance(*exchange, share)) {
            end(*exchange);
            exchange = open_.erase(exchange);
            has_news = true;
        } else {
            ++exchange;
        }
    }
    return has_news;
}

bool SimulatedNetwork::advance(Exchange& exchange, Bytes share) {
    using Kind = FetchError::Kind;
    using Reason = FetchError::Reason;
    const HttpRequest& request = exchange.request;
    const IpAddress& address = request.address.value();
    HttpResponse& response = exchange.response;
    const bool has_head = response.head.status().has_value();
    const Duration timeout =
        has_head ? request.timeout : request.head_timeout.value_or(request.timeout);
    if (loop_.now() - exchange.start >= timeout) {
        response.error = {Kind::timeout, "timed out"};
        response.cut = has_head ? Cut::time : Cut::none;
    } else if (!exchange.arrival && !has_route(address)) {
        response.error = error_of(Kind::connect, Reason::unreachable, "no route");
    } else if (!has_route(address) || internet_.drops_all || internet_.silent.contains(address)) {
        return false;
    } else if (!exchange.arrival && internet_.refusing.contains(address)) {
        response.error = error_of(Kind::connect, Reason::refused, "refused");
    } else if (!exchange.arrival) {
        arrive(exchange);
    } else if (exchange.arrival->served.is_turned_away) {
        response.error = error_of(Kind::broken, Reason::unprocessed, "turned away");
    } else if (!has_head && loop_.now() >= exchange.answers_at) {
        response.head = head_of(exchange.arrival->served);
        response.first_byte = exchange.arrival->served.thinks;
        exchange.listener->on_head(response.head);
    } else if (has_head) {
        response.received = std::min(response.received + share, exchange.arrival->served.size);
        return response.received == exchange.arrival->served.size;
    }
    return response.error.has_value();
}

void SimulatedNetwork::arrive(Exchange& exchange) {
    const HttpRequest& request = exchange.request;
    exchange.arrival = &internet_.arrivals.emplace_back(
        request.url, request.address.value(), internet_.serve(request.url), exchange.start, Time(),
        exchange.time_of_day);
    exchange.answers_at = loop_.now() + exchange.arrival->served.thinks;
    exchange.response.was_connected = true;
}

void SimulatedNetwork::end(Exchange& exchange) {
    if (exchange.arrival) {
        exchange.arrival->end = loop_.now();
        exchange.response.body = exchange.response.error ? "" : exchange.arrival->served.body;
    }
    exchange.response.request_head = head_as_sent(exchange.request, "");
    exchange.listener->on_done(std::move(exchange.response));
}

}  // namespace amble::test
