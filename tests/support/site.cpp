#include "support/site.hpp"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <random>
#include <thread>

#include "base/file.hpp"
#include "base/handle.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace amble::test {
namespace {

std::string unused_address() {
    static std::atomic<int> used = 0;
    const int number = used++;
    return fmt::format("127.9.{}.{}", number / 250, (number % 250) + 1);
}

Descriptor listen_on(const std::string& address, int port) {
    const addrinfo hints{.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (getaddrinfo(address.c_str(), std::to_string(port).c_str(), &hints, &found) != 0) {
        throw Failure(bad_input(address + " is no IP address", "give the site one"));
    }
    const Handle<addrinfo, freeaddrinfo> place(found);
    Descriptor listener(socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    // A fixed port may have been used a moment ago.
    const int reuse = 1;
    setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse);
    if (!listener || bind(listener.get(), place->ai_addr, place->ai_addrlen) != 0 ||
        listen(listener.get(), 128) != 0) {
        throw Failure(system_error("listen on " + address, errno));
    }
    return listener;
}

bool receive_more(int fd, std::string& received) {
    std::array<char, 16384> piece{};
    const ssize_t got = recv(fd, piece.data(), piece.size(), 0);
    received.append(piece.data(), static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
    return got > 0;
}

std::optional<Hit> read_request(int fd) {
    std::string received;
    while (!received.contains("\r\n\r\n")) {
        // A TLS handshake, say, is no request.
        if (!receive_more(fd, received) || !is_alpha(received.front())) {
            return std::nullopt;
        }
    }
    const std::size_t head_size = received.find("\r\n\r\n") + 4;
    const auto words = split(std::string_view(received).substr(0, received.find('\r')), " ");
    Hit hit{std::string(words.at(0)), std::string(words.at(1)), received.substr(0, head_size)};
    hit.start = hit.end = wall_time();
    const auto length = parse_unsigned(hit.header("Content-Length").value_or("0")).value();
    while (received.size() < head_size + length && receive_more(fd, received)) {
    }
    hit.body = received.substr(head_size);
    return hit;
}

bool send_all(int fd, std::string_view data) {
    return send(fd, data.data(), data.size(), MSG_NOSIGNAL) == std::ssize(data);
}

std::string head_of(const Response& response) {
    std::string head = fmt::format("HTTP/1.1 {} X\r\n", response.status);
    if (!response.type.empty()) {
        head += fmt::format("Content-Type: {}\r\n", response.type);
    }
    for (const auto& [name, value] : response.headers) {
        head += fmt::format("{}: {}\r\n", name, value);
    }
    return head + fmt::format("Content-Length: {}\r\n\r\n", response.body.size());
}

}  // namespace

class Site::Server {
public:
    Server(std::string own_address, int port)
        : address(std::move(own_address)),
          listener(listen_on(address, port)),
          acceptor_([this] { accept_all(); }) {}

    ~Server() {
        {
            const std::scoped_lock lock(mutex);
            closing_ = true;
        }
        wake_.notify_all();
        shutdown(listener.get(), SHUT_RDWR);
        acceptor_.join();
        for (const Connection& connection : connections_) {
            shutdown(connection.socket.get(), SHUT_RDWR);
        }
        connections_.clear();
    }

    std::string address;
    Descriptor listener;
    std::recursive_mutex mutex;
    std::map<std::string, Handler> routes;
    std::vector<std::shared_ptr<Hit>> hits;

private:
    struct Connection {
        Descriptor socket;
        std::jthread thread;
    };

    void accept_all() {
        while (Descriptor socket{accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
            const int fd = socket.get();
            const int on = 1;
            setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
            connections_.push_back({std::move(socket), std::jthread([this, fd] { serve(fd); })});
        }
    }

    void serve(int fd) {
        for (auto hit = read_request(fd); hit && answer(fd, std::make_shared<Hit>(*hit));) {
            hit = read_request(fd);
        }
        shutdown(fd, SHUT_RDWR);
    }

    Response response_to(const std::shared_ptr<Hit>& hit) {
        const std::scoped_lock lock(mutex);
        hits.push_back(hit);
        auto route = routes.find(hit->path);
        if (route == routes.end() && hit->path != "/robots.txt") {
            route = routes.find("*");
        }
        return route == routes.end() ? Response{"Not found", 404} : route->second(*hit);
    }

    /// False if the server is closing.
    bool pause(Duration length) {
        std::unique_lock lock(mutex);
        return length == 0s || !wake_.wait_for(lock, length, [this] { return closing_; });
    }

    bool answer(int fd, const std::shared_ptr<Hit>& hit) {
        const Response response = response_to(hit);
        if (!pause(response.hold)) {
            return false;
        }
        {
            const std::scoped_lock lock(mutex);
            hit->end = wall_time();
        }
        if (response.raw) {
            send_all(fd, *response.raw);
            return false;
        }
        const std::string body = hit->method == "HEAD" ? "" : response.body;
        if (response.drip == 0s) {
            return send_all(fd, head_of(response) + body);
        }
        return send_all(fd, head_of(response)) && std::ranges::all_of(body, [&](char c) {
                   return send_all(fd, {&c, 1}) && pause(response.drip);
               });
    }

    bool closing_ = false;
    std::condition_variable_any wake_;
    std::list<Connection> connections_;
    std::thread acceptor_;
};

std::optional<std::string> Hit::header(std::string_view name) const {
    for (const std::string_view line : split(head, "\n")) {
        if (const auto [key, value] = split_once(line, ':'); equals_ignoring_case(key, name)) {
            return std::string(trim(value));
        }
    }
    return std::nullopt;
}

Response page(const std::vector<std::string>& links, std::string_view head) {
    static std::atomic<unsigned> made = 0;
    const unsigned number = ++made;
    std::mt19937 letters(number);
    std::string body = fmt::format("<!doctype html><title>Page {}</title>{}<p>", number, head);
    for (int i = 0; i < 280; ++i) {
        body += i % 7 == 6 ? ' ' : static_cast<char>('a' + (letters() % 26));
    }
    body += "</p>";
    for (const std::string& link : links) {
        body += fmt::format("<a href=\"{}\">link</a> ", link);
    }
    return {body};
}

Response plain(std::string text) {
    return {.body = std::move(text), .type = "text/plain"};
}

Response redirect(std::string to, int status) {
    return {.status = status, .headers = {{"Location", std::move(to)}}};
}

Site::Site(const Routes& routes, std::string address, int port)
    : server_(
          std::make_unique<Server>(address.empty() ? unused_address() : std::move(address), port)) {
    for (const auto& [path, response] : routes) {
        route(path, response);
    }
}

Site::~Site() = default;

void Site::route(const std::string& path, Response response) {
    script(path, {std::move(response)});
}

void Site::handle(const std::string& path, Handler handler) {
    const std::scoped_lock lock(server_->mutex);
    server_->routes[path] = std::move(handler);
}

void Site::script(const std::string& path, std::vector<Response> responses) {
    handle(path, [all = std::move(responses), next = std::size_t{0}](const Hit&) mutable {
        return all.at(std::min(next++, all.size() - 1));
    });
}

const std::string& Site::address() const {
    return server_->address;
}

int Site::port() const {
    // The port stands at the same place in both families' addresses.
    sockaddr_in6 bound{};
    socklen_t size = sizeof bound;
    getsockname(server_->listener.get(), reinterpret_cast<sockaddr*>(&bound), &size);
    return ntohs(bound.sin6_port);
}

std::string Site::url(std::string_view path) const {
    const std::string host = address().contains(':') ? fmt::format("[{}]", address()) : address();
    return fmt::format("http://{}:{}{}", host, port(), path);
}

std::vector<Hit> Site::hits() const {
    const std::scoped_lock lock(server_->mutex);
    std::vector<Hit> copies;
    copies.reserve(server_->hits.size());
    for (const auto& hit : server_->hits) {
        copies.push_back(*hit);
    }
    return copies;
}

std::vector<Hit> Site::hits_to(std::string_view path) const {
    std::vector<Hit> all = hits();
    std::erase_if(all, [path](const Hit& hit) { return hit.path != path; });
    return all;
}

std::vector<std::string> Site::paths() const {
    std::vector<std::string> all;
    for (const Hit& hit : hits()) {
        all.push_back(hit.path);
    }
    return all;
}

std::vector<std::string> Site::pages() const {
    std::vector<std::string> all = paths();
    std::erase(all, "/robots.txt");
    return all;
}

std::vector<std::string> Site::only_pages() const {
    std::vector<std::string> all = pages();
    std::erase_if(all, [](const std::string& path) {
        return path.ends_with(".xml") || path == "/sitemap.txt";
    });
    return all;
}

void Site::forget_hits() {
    const std::scoped_lock lock(server_->mutex);
    server_->hits.clear();
}

Duration shortest_gap(const std::vector<Hit>& hits) {
    Duration shortest = hits.at(1).start - hits.at(0).end;
    for (std::size_t i = 2; i < hits.size(); ++i) {
        shortest = std::min(shortest, hits[i].start - hits[i - 1].end);
    }
    return shortest;
}

}  // namespace amble::test
