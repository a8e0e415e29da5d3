#include "app/cli/metrics_server.hpp"

#include <fmt/core.h>

#include <cerrno>

namespace amble::cli {
namespace {

/// The job cannot end before its connections do.
constexpr serve::Capacity metrics_capacity{.threads = 4, .patience = 1s, .largest_body = {}};

bool asks_for_metrics(const serve::Request& request) {
    return (request.method == "GET" || request.method == "HEAD") &&
           (request.path == "/" || request.path == "/metrics");
}

}  // namespace

MetricsServer::MetricsServer(const ListenAddress& address, std::function<std::string()> metrics)
    : server_(metrics_capacity) {
    const std::string host = address.ip.to_host();
    if (!server_.bind(address.ip.to_string(), address.port)) {
        const int cause = errno;
        const Error failure =
            system_error(fmt::format("serve metrics on {}:{}", host, address.port), cause);
        throw Failure(cannot_do(failure.cause, "give --metrics another address"));
    }
    url_ = fmt::format("http://{}:{}/metrics", host, server_.port());
    server_.start({.answer = [metrics = std::move(metrics)](const serve::Request& request) {
        return asks_for_metrics(request)
                   ? serve::Response{.type = "text/plain; version=0.0.4; charset=utf-8",
                                     .body = metrics()}
                   : serve::Response{.status = 404};
    }});
}

}  // namespace amble::cli
