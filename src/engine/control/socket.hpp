#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/file.hpp"
#include "base/time.hpp"

// The Unix socket in the workspace of a running job.
namespace amble::control {

/// Only this process's user, and root, can connect. The destructor removes the socket file.
class Listener {
public:
    /// The caller holds the workspace's lock, so an existing socket is stale and is replaced.
    /// Throws `Failure`.
    explicit Listener(const Path& workspace);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

    int descriptor() const { return socket_.get(); }
    /// Empty if no connection is pending, or the peer is another user.
    Descriptor accept() const;

private:
    Descriptor folder_;
    Descriptor socket_;
    ino_t file_ = 0;
};

/// Empty if no job is listening.
Result<Descriptor> connect_to_job(const Path& workspace);

bool send_line(const Descriptor& socket, std::string_view line);
/// Without its line feed. Empty if the peer has hung up, and nothing on a timeout.
std::optional<std::string> receive_line(const Descriptor& socket, Duration timeout);

}  // namespace amble::control
