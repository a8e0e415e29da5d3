#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <thread>

#include "base/process/spawn.hpp"
#include "base/text.hpp"
#include "jobs/watch/notify/channel_kinds.hpp"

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

/// If the shell has to be given up, it is killed with its whole group.
Result<> wait_for(pid_t shell, const DeliveryOptions& options) {
    const Clock clock;
    const Time started = clock.now();
    int status = 0;
    for (Duration pause = 1ms;; pause = std::min(pause * 2, longest_pause)) {
        const pid_t ended = waitpid(shell, &status, WNOHANG);
        if (ended == shell) {
            return outcome_of(status);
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

Result<> send(const ExecChannel& exec, const Message& message, const DeliveryOptions& options,
              DeliveryReport& /*report*/) {
    const Result<Descriptor> input = input_holding(message.body);
    if (!input) {
        return std::unexpected(input.error());
    }
    try {
        // Our standard output is for our own data, so the shell's goes to standard error.
        const pid_t shell = process::spawn(
            {.arguments = {"-c", exec.command}, .program = "/bin/sh", .leads_group = true},
            {.in = input->get(), .out = STDERR_FILENO, .err = STDERR_FILENO});
        return wait_for(shell, options);
    } catch (const Failure& failure) {
        return std::unexpected(failure.error());
    }
}

}  // namespace amble::notify
