#include "base/process/limited.hpp"

#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

namespace amble::process {
namespace {

constexpr std::size_t kept_of_stderr = 4096;

/// A socket rather than a pipe, since only a socket can be written without risking SIGPIPE.
struct Channel {
    Channel() {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
            throw Failure(system_error("connect to a child process", errno));
        }
        ours = Descriptor(ends[0]);
        theirs = Descriptor(ends[1]);
    }

    /// Each closes our end when it has no more use.
    void send_some(std::string_view& data) {
        const ssize_t sent =
            send(ours.get(), data.data(), data.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        data.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
        if (data.empty() || (sent < 0 && !may_retry())) {
            ours = {};
        }
    }
    void receive_some(std::string& data) {
        std::array<char, 65536> piece;
        const ssize_t got = recv(ours.get(), piece.data(), piece.size(), MSG_DONTWAIT);
        if (got > 0) {
            data.append(piece.data(), static_cast<std::size_t>(got));
        } else if (got == 0 || !may_retry()) {
            ours = {};
        }
    }
    static bool may_retry() { return errno == EAGAIN || errno == EINTR; }

    Descriptor ours;
    Descriptor theirs;
};

/// A child that is killed, with all that it started, unless it has ended.
class Confined {
public:
    explicit Confined(pid_t pid) : pid_(pid) {}
    Confined(const Confined&) = delete;
    Confined& operator=(const Confined&) = delete;
    ~Confined() {
        if (!has_ended_) {
            kill(-pid_, SIGKILL);
            while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
            }
        }
    }

    /// Never raises a limit that the child inherited.
    void lower(decltype(RLIMIT_AS) resource, rlim_t most) const {
        rlimit limit{};
        getrlimit(resource, &limit);
        limit.rlim_max = limit.rlim_cur = std::min(limit.rlim_cur, most);
        if (prlimit(pid_, resource, &limit, nullptr) != 0 && errno != ESRCH) {
            throw Failure(system_error("limit a child process", errno));
        }
    }

    std::optional<int> status() {
        int how = 0;
        has_ended_ = waitpid(pid_, &how, WNOHANG) != 0;
        if (!has_ended_) {
            return std::nullopt;
        }
        return WIFSIGNALED(how) ? 128 + WTERMSIG(how) : WEXITSTATUS(how);
    }

private:
    pid_t pid_;
    bool has_ended_ = false;
};

/// Waits a short while for any of the three, and moves what it can.
void exchange(std::array<Channel, 3>& channels, std::string_view& input, LimitedRun& run) {
    auto& [in, out, err] = channels;
    std::array<pollfd, 3> waits{{{.fd = in.ours.get(), .events = POLLOUT},
                                 {.fd = out.ours.get(), .events = POLLIN},
                                 {.fd = err.ours.get(), .events = POLLIN}}};
    poll(waits.data(), waits.size(), 50);
    if (waits[0].revents != 0) {
        in.send_some(input);
    }
    if (waits[1].revents != 0) {
        out.receive_some(run.out);
    }
    if (waits[2].revents != 0) {
        err.receive_some(run.err);
        run.err.erase(0, run.err.size() - std::min(run.err.size(), kept_of_stderr));
    }
}

}  // namespace

LimitedRun run_limited(Launch launch, std::string_view input, const Limits& limits) {
    std::array<Channel, 3> channels;
    auto& [in, out, err] = channels;
    launch.leads_group = true;
    Confined child(spawn(launch, {in.theirs.get(), out.theirs.get(), err.theirs.get()}));
    for (Channel& channel : channels) {
        channel.theirs = {};
    }
    child.lower(RLIMIT_AS, limits.memory.count);
    child.lower(RLIMIT_CORE, 0);
    // Ends a child that spins on after we were killed.
    child.lower(RLIMIT_CPU, static_cast<rlim_t>(to_seconds(limits.time)) + 2);

    LimitedRun run;
    const Clock clock;
    for (const Time deadline = clock.now() + limits.time; clock.now() < deadline;) {
        if (out.ours || err.ours) {
            exchange(channels, input, run);
        } else if (const std::optional<int> status = child.status()) {
            run.status = *status;
            return run;
        } else {
            std::this_thread::sleep_for(200us);
        }
        if (size_of(run.out) > limits.output) {
            return {.end = LimitedRun::End::too_much_output};
        }
    }
    return {.end = LimitedRun::End::timed_out};
}

}  // namespace amble::process
