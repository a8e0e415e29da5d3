#pragma once

#include <functional>
#include <thread>
#include <vector>

#include "engine/control/order.hpp"
#include "engine/control/socket.hpp"

namespace amble::control {

/// Takes orders at a workspace's socket, one at a time. It has a thread of its own, so that it
/// answers whatever the job is busy with.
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
    void attend_to(Descriptor peer);

    /// Those who said `stop`. They learn that the job has ended when these close.
    std::vector<Descriptor> awaiting_the_end_;
    Listener listener_;
    Handler handler_;
    Descriptor closing_;
    std::thread thread_;
};

}  // namespace amble::control
