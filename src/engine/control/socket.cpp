#include "engine/control/socket.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>

#include "engine/store/workspace_files.hpp"

namespace amble::control {
namespace {

// NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a whole literal.
constexpr const char* socket_name = workspace_file::socket.data();
constexpr Bytes longest_line = megabytes(16);

Descriptor open_folder(const Path& folder) {
    return Descriptor(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
}

Descriptor new_socket() {
    return Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

/// Calls bind(2) or connect(2). A socket's path holds only 107 bytes, so the folder is named
/// through /proc/self/fd.
bool call_with_address(auto call, const Descriptor& socket, const Descriptor& folder) {
    sockaddr_un address{.sun_family = AF_UNIX};
    fmt::format("/proc/self/fd/{}/{}", folder.get(), socket_name)
        .copy(address.sun_path, sizeof(address.sun_path) - 1);
    return call(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)) == 0;
}

ino_t socket_file_in(const Descriptor& folder) {
    struct stat facts{};
    return fstatat(folder.get(), socket_name, &facts, AT_SYMLINK_NOFOLLOW) == 0 ? facts.st_ino : 0;
}

bool wait_for(const Descriptor& socket, short event, const Clock& clock, Time deadline) {
    pollfd wanted{socket.get(), event};
    for (Time now = clock.now(); now < deadline; now = clock.now()) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now);
        if (poll(&wanted, 1, static_cast<int>(left.count())) > 0) {
            return true;
        }
    }
    return false;
}

/// The user at the other end of a connection.
std::optional<uid_t> peer_of(const Descriptor& socket) {
    ucred who{};
    socklen_t size = sizeof(who);
    const bool is_known = getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &who, &size) == 0;
    return is_known ? std::optional(who.uid) : std::nullopt;
}

}  // namespace

Result<Descriptor> connect_to_job(const Path& workspace) {
    const Descriptor folder = open_folder(workspace);
    Descriptor socket = folder ? new_socket() : Descriptor();
    const bool is_connected = socket && call_with_address(connect, socket, folder);
    const int failure = is_connected ? 0 : errno;
    if (const auto owner = is_connected ? peer_of(socket) : std::nullopt;
        owner && (owner == geteuid() || geteuid() == 0)) {
        return socket;
    }
    if (is_connected || failure == EACCES || failure == EPERM) {
        return cannot_do(fmt::format("the job in {} is another user's", workspace.string()),
                         "only its owner can steer it");
    }
    if (failure == ENOENT || failure == ENOTDIR || failure == ECONNREFUSED) {
        return Descriptor();
    }
    return std::unexpected(
        system_error(fmt::format("reach the job in {}", workspace.string()), failure));
}

bool send_line(const Descriptor& socket, std::string_view line) {
    const Clock clock;
    const Time deadline = clock.now() + 1s;
    while (!line.empty()) {
        const ssize_t sent = send(socket.get(), line.data(), line.size(), MSG_NOSIGNAL);
        if (sent >= 0) {
            line.remove_prefix(static_cast<std::size_t>(sent));
        } else if (errno != EAGAIN || !wait_for(socket, POLLOUT, clock, deadline)) {
            return false;
        }
    }
    return true;
}

std::optional<std::string> receive_line(const Descriptor& socket, Duration timeout) {
    const Clock clock;
    const Time deadline = clock.now() + timeout;
    std::string line;
    std::array<char, 4096> piece{};
    while (!line.ends_with('\n')) {
        if (size_of(line) > longest_line || !wait_for(socket, POLLIN, clock, deadline)) {
            return std::nullopt;
        }
        const ssize_t got = recv(socket.get(), piece.data(), piece.size(), 0);
        if (got > 0) {
            line.append(piece.data(), static_cast<std::size_t>(got));
        } else if (got == 0 || errno != EAGAIN) {
            return "";
        }
    }
    line.pop_back();
    return line;
}

OrderServer::OrderServer(const Path& workspace, Handler handler)
    : folder_(open_folder(workspace)), socket_(new_socket()), handler_(std::move(handler)) {
    if (folder_) {
        unlinkat(folder_.get(), socket_name, 0);
    }
    // Nobody can connect before `listen`, and by then the file has mode 0600.
    if (!folder_ || !socket_ || !call_with_address(bind, socket_, folder_) ||
        fchmodat(folder_.get(), socket_name, S_IRUSR | S_IWUSR, 0) != 0 ||
        listen(socket_.get(), SOMAXCONN) != 0) {
        throw Failure(
            system_error(fmt::format("make {}", (workspace / socket_name).string()), errno));
    }
    file_ = socket_file_in(folder_);
    closing_ = Descriptor(eventfd(0, EFD_CLOEXEC));
    if (!closing_) {
        const Error error = system_error("listen for steering", errno);
        unlinkat(folder_.get(), socket_name, 0);
        throw Failure(error);
    }
    thread_ = std::thread([this] { serve(); });
}

OrderServer::~OrderServer() {
    eventfd_write(closing_.get(), 1);
    thread_.join();
    // The workspace is unlocked by now, so the socket may already be the next job's.
    if (socket_file_in(folder_) == file_) {
        unlinkat(folder_.get(), socket_name, 0);
    }
}

void OrderServer::serve() {
    std::array<pollfd, 2> wanted{{{closing_.get(), POLLIN}, {socket_.get(), POLLIN}}};
    while (wanted.front().revents == 0) {
        if (poll(wanted.data(), wanted.size(), -1) <= 0 || wanted.back().revents == 0) {
            continue;
        }
        Descriptor peer(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
        // Some file systems ignore a file's mode, and `chmod -R` changes it.
        if (const auto user = peer_of(peer); user == geteuid() || user == uid_t{0}) {
            serve_client(std::move(peer));
        } else {
            peer = Descriptor();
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
