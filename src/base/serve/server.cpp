#include "base/serve/server.hpp"

#include <fcntl.h>
#include <httplib.h>
#include <sys/stat.h>

#include <future>

#include "base/text.hpp"

namespace amble::serve {
namespace {

constexpr Bytes file_piece = kibibytes(64);

std::string_view value_in(const std::map<std::string, std::string>& map, const std::string& key) {
    const auto found = map.find(key);
    return found == map.end() ? std::string_view() : found->second;
}

Request request_from(const httplib::Request& raw) {
    Request request{.method = raw.method,
                    .path = raw.path,
                    .query = {raw.params.begin(), raw.params.end()},
                    .body = raw.body};
    for (const auto& [name, value] : raw.headers) {
        if (const auto [known, is_new] = request.headers.emplace(lowercase(name), value); !is_new) {
            known->second += ", " + value;
        }
    }
    return request;
}

void provide_file(const Response& response, std::size_t size, httplib::Response& raw) {
    raw.set_content_provider(
        size, response.type,
        [file = response.file](std::size_t offset, std::size_t left, httplib::DataSink& sink) {
            std::string piece(std::min<std::size_t>(left, file_piece.count), '\0');
            const ssize_t got =
                pread(file->get(), piece.data(), piece.size(), static_cast<off_t>(offset));
            return got > 0 && sink.write(piece.data(), static_cast<std::size_t>(got));
        });
}

/// The library would compress any other kind of body, with Brotli at its slowest.
void provide_body(Response response, httplib::Response& raw) {
    struct stat facts{};
    if (response.file && fstat(response.file->get(), &facts) == 0 && facts.st_size > 0) {
        provide_file(response, static_cast<std::size_t>(facts.st_size), raw);
    } else if (response.body.empty()) {
        raw.set_header("Content-Type", response.type);
    } else {
        const auto body = std::make_shared<std::string>(std::move(response.body));
        raw.set_content_provider(body->size(), response.type,
                                 [body](std::size_t offset, std::size_t, httplib::DataSink& sink) {
                                     const auto rest = std::string_view(*body).substr(offset);
                                     return sink.write(rest.data(), rest.size());
                                 });
    }
}

void send_response(Response response, const httplib::Request& asked, httplib::Response& raw) {
    // A server may ignore Range, and the library would not check it against the body's size.
    const_cast<httplib::Request&>(asked).ranges.clear();
    raw.status = response.status;
    for (const auto& [name, value] : response.headers) {
        raw.set_header(name, value);
    }
    provide_body(std::move(response), raw);
}

}  // namespace

std::string_view Request::header(const std::string& name) const {
    return value_in(headers, name);
}

std::string_view Request::parameter(const std::string& name) const {
    return value_in(query, name);
}

struct Server::Running {
    httplib::Server server;
    int socket = -1;
    std::future<bool> listening;
};

Server::Server(const Capacity& capacity) : running_(std::make_unique<Running>()) {
    httplib::Server& server = running_->server;
    server.new_task_queue = [count = capacity.threads] { return new httplib::ThreadPool(count); };
    // Not the library's SO_REUSEPORT, under which two servers would share one port unawares.
    server.set_socket_options([running = running_.get()](int socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
        fcntl(socket, F_SETFD, FD_CLOEXEC);
        running->socket = socket;
    });
    server.set_tcp_nodelay(true);
    server.set_keep_alive_max_count(1);
    // For a request's first byte. Browsers open connections that they never use.
    const Duration first_wait = std::min<Duration>(capacity.patience, 2s);
    server.set_keep_alive_timeout(std::chrono::ceil<std::chrono::seconds>(first_wait).count());
    server.set_read_timeout(capacity.patience);
    server.set_write_timeout(capacity.patience);
    server.set_payload_max_length(capacity.largest_body.count);
}

Server::~Server() {
    if (!running_->listening.valid()) {
        const Descriptor unused(port_ > 0 ? running_->socket : -1);
        return;
    }
    // A server that has not yet begun to listen would miss the stop.
    while (!running_->server.is_running() &&
           running_->listening.wait_for(1ms) != std::future_status::ready) {
    }
    running_->server.stop();
    running_->listening.wait();
}

bool Server::bind(const std::string& address, int port) {
    if (port == 0) {
        port_ = running_->server.bind_to_any_port(address);
    } else {
        port_ = running_->server.bind_to_port(address, port) ? port : -1;
    }
    // The library's queue holds five connections, and a sixth would wait for a second.
    return port_ > 0 && listen(running_->socket, SOMAXCONN) == 0;
}

void Server::start(const Service& service) {
    using Handling = httplib::Server::HandlerResponse;
    httplib::Server& server = running_->server;
    server.set_pre_routing_handler([service](const httplib::Request& raw, httplib::Response& out) {
        const Request request = request_from(raw);
        std::optional<Response> response = service.screen ? service.screen(request) : std::nullopt;
        if (!response && request.method == "POST") {
            return Handling::Unhandled;  // Its body is yet to be read.
        }
        send_response(response ? std::move(*response) : service.answer(request), raw, out);
        return Handling::Handled;
    });
    server.Post(".{0,200}", [service](const httplib::Request& raw, httplib::Response& out) {
        send_response(service.answer(request_from(raw)), raw, out);
    });
    running_->listening =
        std::async(std::launch::async, [&server] { return server.listen_after_bind(); });
}

}  // namespace amble::serve
