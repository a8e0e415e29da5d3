#include "engine/control/order_server.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <array>

namespace amble::control {

OrderServer::OrderServer(const Path& workspace, Handler handler)
    : listener_(workspace), handler_(std::move(handler)), closing_(eventfd(0, EFD_CLOEXEC)) {
    if (!closing_) {
        throw Failure(system_error("listen for steering", errno));
    }
    thread_ = std::thread([this] { serve(); });
}

OrderServer::~OrderServer() {
    eventfd_write(closing_.get(), 1);
    thread_.join();
}

void OrderServer::serve() {
    std::array<pollfd, 2> wanted{{{closing_.get(), POLLIN}, {listener_.descriptor(), POLLIN}}};
    while (wanted.front().revents == 0) {
        if (poll(wanted.data(), wanted.size(), -1) <= 0 || wanted.back().revents == 0) {
            continue;
        }
        if (Descriptor peer = listener_.accept()) {
            serve_client(std::move(peer));
        } else {
            std::this_thread::sleep_for(20ms);  // The process may be out of descriptors.
        }
    }
}

void OrderServer::serve_client(Descriptor peer) {
    const std::optional<Order> order = order_from_line(receive_line(peer, 2s).value_or(""));
    send_line(peer, order ? to_line(handler_(*order)) : "refused\n");
    if (order && order->verb == Order::Verb::stop) {
        stop_clients_.push_back(std::move(peer));
    }
}

}  // namespace amble::control
