#include "engine/render/browser_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "base/text.hpp"
#include "base/time.hpp"

namespace amble::render {
namespace {

constexpr std::string_view prefix = "amble-browser-";

/// Returns no descriptor unless `folder` is this user's, still exists, and is not already locked.
Descriptor lock_folder(const Path& folder) {
    Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct stat status{};
    const bool ours = lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0 &&
                      ::fstat(lock.get(), &status) == 0 && status.st_uid == ::geteuid() &&
                      status.st_nlink > 0;
    return ours ? std::move(lock) : Descriptor();
}

/// A process that is being killed may still add a file, so this tries for a moment.
void remove_folder(const Path& folder) {
    for (int tries = 0; tries < 10; ++tries) {
        std::error_code error;
        remove_all(folder, error);
        if (!error) {
            return;
        }
        std::this_thread::sleep_for(10ms);
    }
}

void remove_abandoned(const Path& parent) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(parent, error), end; !error && entry != end;
         entry.increment(error)) {
        if (!entry->path().filename().native().starts_with(prefix)) {
            continue;
        }
        if (const Descriptor lock = lock_folder(entry->path())) {
            remove_folder(entry->path());
        }
    }
}

/// `--remote-debugging-pipe` reads from the first and writes to the second.
constexpr int commands_fd = 3;
constexpr int messages_fd = 4;

std::vector<std::string> command_line(const Path& program, const Path& profile,
                                      const std::vector<std::string>& flags) {
    std::vector<std::string> words = {
        program,
        "--headless",
        "--remote-debugging-pipe",
        "--user-data-dir=" + (profile / "data").string(),
        "--no-startup-window",
        "--no-first-run",
        "--disable-gpu",
        "--disable-extensions",
        "--disable-component-extensions-with-background-pages",
        "--disable-default-apps",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-breakpad",
        "--password-store=basic",
        "--mute-audio",
        // Keep background tabs running at full speed.
        "--disable-background-timer-throttling",
        "--disable-backgrounding-occluded-windows",
        "--disable-renderer-backgrounding",
    };
    // Chromium refuses to start its sandbox as root.
    if (::geteuid() == 0) {
        words.emplace_back("--no-sandbox");
    }
    words.insert(words.end(), flags.begin(), flags.end());
    return words;
}

/// Drops the user's secrets, proxies and desktop session, and directs all writes to the profile.
std::vector<std::string> environment(const Path& profile) {
    constexpr std::array kept = {"PATH=", "LANG=",          "LC_",         "LD_LIBRARY_PATH=",
                                 "TZ=",   "XDG_DATA_DIRS=", "FONTCONFIG_", "CHROME_DEVEL_SANDBOX="};
    // Chromium puts a socket two levels below TMPDIR, and a socket's path has at most 107 bytes.
    const bool fits_socket = profile.native().size() < 60;
    std::vector<std::string> variables = {
        "HOME=" + profile.string(),
        "TMPDIR=" + (fits_socket ? profile.string() : "/tmp"),
        "DBUS_SESSION_BUS_ADDRESS=disabled:",
    };
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view variable = *entry;
        if (std::ranges::any_of(kept, [&](auto name) { return variable.starts_with(name); })) {
            variables.emplace_back(variable);
        }
    }
    return variables;
}

std::vector<char*> c_strings(std::vector<std::string>& strings) {
    std::vector<char*> pointers(strings.size() + 1, nullptr);
    std::ranges::transform(strings, pointers.begin(), [](std::string& s) { return s.data(); });
    return pointers;
}

void check(int result) {
    if (result < 0) {
        throw Failure(system_error("start the browser", errno));
    }
}

/// Runs between fork and exec, so it makes only system calls.
[[noreturn]] void become_browser(pid_t parent, int pipe, int log, char** words, char** variables) {
    ::setsid();
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != parent) {
        ::_exit(1);
    }
    sigset_t none;
    ::sigemptyset(&none);
    ::pthread_sigmask(SIG_SETMASK, &none, nullptr);
    const rlimit no_core_files{};
    ::setrlimit(RLIMIT_CORE, &no_core_files);

    // Move both out of the way first, since either may already have one of the target numbers.
    pipe = ::fcntl(pipe, F_DUPFD_CLOEXEC, messages_fd + 1);
    log = ::fcntl(log, F_DUPFD_CLOEXEC, messages_fd + 1);
    const int null = ::open("/dev/null", O_RDWR);
    if (pipe < 0 || log < 0 || null < 0) {
        ::_exit(127);
    }
    ::dup2(null, STDIN_FILENO);
    ::dup2(null, STDOUT_FILENO);
    ::dup2(log, STDERR_FILENO);
    ::dup2(pipe, commands_fd);
    ::dup2(pipe, messages_fd);
    ::close_range(messages_fd + 1, ~0U, 0);
    ::execve(words[0], words, variables);
    ::_exit(127);
}

}  // namespace

Profile::Profile(const Path& parent) {
    remove_abandoned(parent);
    // Until it is locked, another run may take a new folder for an abandoned one.
    for (int tries = 0; tries < 5 && !lock_; ++tries) {
        std::string name = parent / fmt::format("{}XXXXXX", prefix);
        if (::mkdtemp(name.data()) == nullptr) {
            break;
        }
        path_ = name;
        lock_ = lock_folder(path_);
    }
    if (!lock_) {
        const int error_number = errno;
        throw Failure(system_error(
            fmt::format("make a folder for the browser in {}", parent.string()), error_number));
    }
}

Profile::~Profile() {
    remove_folder(path_);
}

Path temporary_folder() {
    std::error_code error;
    const Path folder = std::filesystem::temp_directory_path(error);
    return error ? Path("/tmp") : absolute(folder);
}

BrowserProcess::BrowserProcess(const Path& program, const std::vector<std::string>& flags)
    : profile_(temporary_folder()) {
    // A socket rather than a pipe, because writing to it need not raise SIGPIPE.
    std::array<int, 2> ends{};
    check(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()));
    pipe_ = Descriptor(ends[0]);
    const Descriptor their_pipe(ends[1]);
    // Read only after a failure. Once it is full, the browser's further lines are dropped.
    check(::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK));
    log_ = Descriptor(ends[0]);
    const Descriptor their_log(ends[1]);

    auto words = command_line(program, profile_.path(), flags);
    auto variables = environment(profile_.path());
    auto c_words = c_strings(words);
    auto c_variables = c_strings(variables);
    const pid_t parent = ::getpid();
    pid_ = ::fork();
    check(pid_);
    if (pid_ == 0) {
        become_browser(parent, their_pipe.get(), their_log.get(), c_words.data(),
                       c_variables.data());
    }
}

BrowserProcess::~BrowserProcess() {
    // Kill the leader first, so that it cannot create its process group after the group is killed.
    ::kill(pid_, SIGKILL);
    ::kill(-pid_, SIGKILL);
    while (::waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

std::string BrowserProcess::last_words() const {
    std::string log(65536, '\0');
    const ssize_t size = ::read(log_.get(), log.data(), log.size());
    log.resize(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
    const auto lines = split(log, "\n");
    if (lines.empty()) {
        return {};
    }
    const auto telling = std::ranges::find_if(lines, [](std::string_view line) {
        return line.contains("FATAL") || line.contains("No usable sandbox");
    });
    std::string_view line = telling != lines.end() ? *telling : lines.back();
    if (line.starts_with('[') && line.contains(']')) {
        line = trim(split_once(line, ']').second);
    }
    return shortened(printable(line), 300);
}

}  // namespace amble::render
