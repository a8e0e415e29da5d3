#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "base/file.hpp"
#include "base/time.hpp"
#include "engine/control/order.hpp"

// The Unix socket in the workspace of a running job.
namespace amble::control {

/// Empty if no job is listening.
Result<Descriptor> connect_to_job(const Path& workspace);

bool send_line(const Descriptor& socket, std::string_view line);
/// Without its line feed. Empty if the peer has hung up, and nothing on a timeout.
std::optional<std::string> receive_line(const Descriptor& socket, Duration timeout);

/// Accepts orders on a workspace's socket, one at a time. It has its own thread, so it answers even
/// while the job is busy. Only this process's user, and root, can connect.
class OrderServer {
public:
    using Handler = std::function<Answer(const Order&)>;

    /// The caller holds the workspace's lock, so an existing socket is stale and is replaced.
    /// Throws `Failure`.
    OrderServer(const Path& workspace, Handler handler);
    OrderServer(const OrderServer&) = delete;
    OrderServer& operator=(const OrderServer&) = delete;
    /// Removes the socket file.
    ~OrderServer();

private:
    void serve();
    void serve_client(Descriptor peer);

    /// The clients that sent `stop`. They learn that the job has ended when these sockets close.
    std::vector<Descriptor> stop_clients_;
    Descriptor folder_;
    Descriptor socket_;
    ino_t file_ = 0;
    Handler handler_;
    Descriptor closing_;
    std::thread thread_;
};

}  // namespace amble::control
