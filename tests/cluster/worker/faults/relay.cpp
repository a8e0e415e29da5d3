#include "cluster/worker/faults/relay.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <array>

namespace amble::test {
namespace {

/// `act` is `bind` or `connect`.
Descriptor socket_at(int port, decltype(&connect) act) {
    Descriptor made(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    setsockopt(made.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    setsockopt(made.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    const sockaddr_in address{
        AF_INET, htons(static_cast<in_port_t>(port)), {htonl(INADDR_LOOPBACK)}};
    if (act(made.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw Failure(system_error("open the relay", errno));
    }
    return made;
}

/// Gives the piece, which is empty if either end is closed.
std::string move_piece(int from, int to) {
    std::string piece(1 << 16, '\0');
    piece.resize(
        static_cast<std::size_t>(std::max<ssize_t>(recv(from, piece.data(), piece.size(), 0), 0)));
    return send(to, piece.data(), piece.size(), MSG_NOSIGNAL) == std::ssize(piece) ? piece : "";
}

}  // namespace

Relay::Relay(int from_port, int to_port, Choice loses_answer)
    : to_port_(to_port),
      loses_answer_(std::move(loses_answer)),
      listener_(socket_at(from_port, bind)) {
    listen(listener_.get(), SOMAXCONN);
    acceptor_ = std::jthread([this] { accept_all(); });
}

Relay::~Relay() {
    shutdown(listener_.get(), SHUT_RDWR);
}

void Relay::accept_all() {
    while (Descriptor client{accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
        connections_.emplace_back([this, own = std::move(client)](const std::stop_token& stop) {
            pass_on(stop, own.get());
            shutdown(own.get(), SHUT_RDWR);
        });
    }
}

void Relay::pass_on(const std::stop_token& stop, int client) {
    const Descriptor server = socket_at(to_port_, connect);
    for (bool is_doomed = false; !stop.stop_requested();) {
        std::array<pollfd, 2> ends{{{client, POLLIN, 0}, {server.get(), POLLIN, 0}}};
        poll(ends.data(), ends.size(), 100);
        if (ends[1].revents != 0 && (is_doomed || move_piece(server.get(), client).empty())) {
            return;
        }
        if (ends[0].revents != 0) {
            const std::string piece = move_piece(client, server.get());
            if (piece.empty()) {
                return;
            }
            const std::scoped_lock lock(mutex_);
            is_doomed = is_doomed || loses_answer_(piece);
        }
    }
}

}  // namespace amble::test
