#include "steering/metrics_server.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <httplib.h>

#include <future>

#include "base/time.hpp"

namespace amble::steering {
namespace {

/// The library's default is SO_REUSEPORT, under which two jobs would share one port unawares.
void prepare_metrics_socket(int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
    fcntl(socket, F_SETFD, FD_CLOEXEC);
}

}  // namespace

struct MetricsServer::Running {
    httplib::Server server;
    std::future<bool> listening;
};

MetricsServer::MetricsServer(const ListenAddress& address, std::function<std::string()> metrics)
    : running_(std::make_unique<Running>()) {
    httplib::Server& server = running_->server;
    server.new_task_queue = [] { return new httplib::ThreadPool(4); };
    server.set_socket_options(prepare_metrics_socket);
    // The job cannot end before its connections do.
    server.set_keep_alive_max_count(1);
    server.set_keep_alive_timeout(1);
    server.set_read_timeout(1s);
    server.set_write_timeout(1s);
    server.set_payload_max_length(0);
    server.Get("/(metrics)?", [metrics = std::move(metrics)](const httplib::Request&,
                                                             httplib::Response& response) {
        response.set_content(metrics(), "text/plain; version=0.0.4; charset=utf-8");
    });

    int port = address.port;
    if (port == 0) {
        port = server.bind_to_any_port(address.ip.to_string());
    } else if (!server.bind_to_port(address.ip.to_string(), port)) {
        port = -1;
    }
    if (port < 0) {
        const Error failure = system_error(
            fmt::format("serve metrics on {}:{}", address.ip.to_host(), address.port), errno);
        throw Failure(cannot_do(failure.cause, "give --metrics another address"));
    }
    url_ = fmt::format("http://{}:{}/metrics", address.ip.to_host(), port);
    running_->listening =
        std::async(std::launch::async, [&server] { return server.listen_after_bind(); });
}

MetricsServer::~MetricsServer() {
    // A server that has not yet begun to listen would miss the stop.
    while (!running_->server.is_running() &&
           running_->listening.wait_for(1ms) != std::future_status::ready) {
    }
    running_->server.stop();
    running_->listening.wait();
}

}  // namespace amble::steering
