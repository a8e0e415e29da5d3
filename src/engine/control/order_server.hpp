#pragma once

#include <functional>
#include <thread>
#include <vector>

#include "engine/control/order.hpp"
#include "engine/control/socket.hpp"

namespace amble::control {

/// Accepts orders on a workspace's socket, one at a time. It has its own thread, so it answers even
/// while the job is busy.
class OrderServer {
public:
    using Handler = std::function<Answer(const Order&)>;

    /// Throws `Failure`.
    OrderServer(const Path& workspace, Handler handler);
    OrderServer(const OrderServer&) = delete;
    OrderServer& operator=(const OrderServer&) = delete;
    ~OrderServer();

private:
    void serve();
    void serve_client(Descriptor peer);

    /// The clients that sent `stop`. They learn that the job has ended when these sockets close.
    std::vector<Descriptor> stop_clients_;
    Listener listener_;
    Handler handler_;
    Descriptor closing_;
    std::thread thread_;
};

}  // namespace amble::control
