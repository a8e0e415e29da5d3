#include "notify/exec.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "base/handle.hpp"
#include "base/text.hpp"

namespace amble::notify {
namespace {

constexpr Duration longest_pause = 50ms;

/// A file in memory, not a pipe: a command that reads none of it, or part, blocks nobody.
Result<Descriptor> input_holding(std::string_view data) {
    Descriptor file(memfd_create("amble-digest", MFD_CLOEXEC));
    off_t offset = 0;
    while (file && !data.empty()) {
        const ssize_t written = pwrite(file.get(), data.data(), data.size(), offset);
        if (written <= 0) {
            break;
        }
        offset += written;
        data.remove_prefix(static_cast<std::size_t>(written));
    }
    if (!file || !data.empty()) {
        return std::unexpected(system_error("hold its input", errno));
    }
    return file;
}

/// Starts the shell in a process group of its own, with every signal as a new program expects it
/// and none of our files. Our standard output is for our own data, so its goes to standard error.
Result<pid_t> spawn_shell(std::string command, const Descriptor& input) {
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    const Handle<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> own_actions(
        &actions);
    posix_spawn_file_actions_adddup2(&actions, input.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);

    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    const Handle<posix_spawnattr_t, posix_spawnattr_destroy> own_attributes(&attributes);
    sigset_t signals{};
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(
        &attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);

    std::string name = "sh";
    std::string flag = "-c";
    const std::array<char*, 4> arguments{name.data(), flag.data(), command.data(), nullptr};
    pid_t pid = 0;
    const int error =
        posix_spawn(&pid, "/bin/sh", &actions, &attributes, arguments.data(), environ);
    if (error != 0) {
        return std::unexpected(system_error("start /bin/sh", error));
    }
    return pid;
}

/// The shell's wait status. If it has to be given up, it is killed with its whole group.
Result<int> wait_for(pid_t shell, const DeliveryOptions& options) {
    const Clock clock;
    const Time started = clock.now();
    int status = 0;
    for (Duration pause = 1ms;; pause = std::min(pause * 2, longest_pause)) {
        const pid_t ended = waitpid(shell, &status, WNOHANG);
        if (ended == shell) {
            return status;
        }
        if (ended < 0) {
            return std::unexpected(system_error("learn how it ended", errno));
        }
        const bool interrupted = options.interrupted && options.interrupted();
        if (interrupted || clock.now() - started >= options.timeout) {
            kill(-shell, SIGKILL);
            TEMP_FAILURE_RETRY(waitpid(shell, &status, 0));
            return cannot_do(interrupted ? "interrupted"
                                         : fmt::format("timed out after {} and was killed",
                                                       format_duration(options.timeout)));
        }
        std::this_thread::sleep_for(pause);
    }
}

Result<> outcome_of(int wait_status) {
    if (WIFSIGNALED(wait_status)) {
        return cannot_do(fmt::format("it was ended by signal {}", WTERMSIG(wait_status)));
    }
    const int status = WEXITSTATUS(wait_status);
    if (status == 0) {
        return {};
    }
    const bool not_run = status == 126 || status == 127;
    return cannot_do(fmt::format("it exited with status {}", status),
                     not_run ? "check that the program exists and is executable" : "");
}

}  // namespace

Result<> check(const ExecChannel& exec) {
    if (trim(exec.command).empty() || exec.command.contains('\0')) {
        return bad_input("the command to run is empty or holds a NUL",
                         "give one like ./on-change.sh");
    }
    return {};
}

/// Any word of a command can be a secret, even the first: "TOKEN=... program".
std::string public_name(const ExecChannel& /*exec*/) {
    return "the --exec command";
}

Result<> send(const ExecChannel& exec, const Message& message, const DeliveryOptions& options) {
    const Result<Descriptor> input = input_holding(message.body);
    if (!input) {
        return std::unexpected(input.error());
    }
    const Result<pid_t> shell = spawn_shell(exec.command, *input);
    if (!shell) {
        return std::unexpected(shell.error());
    }
    const Result<int> status = wait_for(*shell, options);
    return status ? outcome_of(*status) : std::unexpected(status.error());
}

}  // namespace amble::notify
