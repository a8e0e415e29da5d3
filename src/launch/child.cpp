#include "launch/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "base/handle.hpp"
#include "base/text.hpp"

namespace amble::launch {
namespace {

constexpr Duration look_again_after = 5ms;

/// By its real name if that still exists, so that `ps` calls the child amble.
std::string own_program() {
    constexpr const char* link = "/proc/self/exe";
    std::error_code replaced;
    const Path path = std::filesystem::canonical(link, replaced);
    return replaced ? link : path.string();
}

std::vector<std::string> environment_with(std::vector<std::string> entries) {
    const std::vector<std::string> given = entries;
    for (char** ours = environ; *ours != nullptr; ++ours) {
        const auto has_its_name = [ours](const std::string& entry) {
            return split_once(entry, '=').first == split_once(*ours, '=').first;
        };
        if (std::ranges::none_of(given, has_its_name)) {
            entries.emplace_back(*ours);
        }
    }
    return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

pid_t spawn(const Launch& launch, int out, int err) {
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    const Handle<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> own_actions(
        &actions);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    if (!launch.folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
    }

    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    const Handle<posix_spawnattr_t, posix_spawnattr_destroy> own_attributes(&attributes);
    sigset_t signals{};
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, launch.is_detached
                                              ? POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID
                                              : POSIX_SPAWN_SETSIGDEF);

    std::vector<std::string> words = launch.arguments;
    words.insert(words.begin(), launch.program.empty() ? own_program() : launch.program);
    std::vector<std::string> environment = environment_with(launch.environment);
    pid_t pid = 0;
    const int error = posix_spawnp(&pid, words.front().c_str(), &actions, &attributes,
                                   pointers_to(words).data(), pointers_to(environment).data());
    if (error != 0) {
        throw Failure(system_error("start " + words.front(), error));
    }
    return pid;
}

Descriptor nameless_file() {
    std::string path = std::filesystem::temp_directory_path() / "amble-XXXXXX";
    Descriptor file(mkostemp(path.data(), O_CLOEXEC));
    if (!file) {
        throw Failure(system_error("make a temporary file", errno));
    }
    unlink(path.c_str());
    return file;
}

std::string contents_of(const Descriptor& file) {
    std::string contents;
    std::array<char, 16384> piece{};
    while (true) {
        const ssize_t got =
            pread(file.get(), piece.data(), piece.size(), static_cast<off_t>(contents.size()));
        if (got <= 0) {
            return contents;
        }
        contents.append(piece.data(), static_cast<std::size_t>(got));
    }
}

}  // namespace

Child::Child(const Launch& launch, int out, int err) : pid_(spawn(launch, out, err)) {}

Child::~Child() {
    if (!status_) {
        // Or it would stay a zombie for as long as we run.
        std::thread([pid = pid_] { waitpid(pid, nullptr, 0); }).detach();
    }
}

std::optional<int> Child::wait_for(Duration patience) {
    const Clock clock;
    for (const Time deadline = clock.now() + patience; !status_ && clock.now() < deadline;) {
        int how = 0;
        if (waitpid(pid_, &how, WNOHANG) == 0) {
            std::this_thread::sleep_for(look_again_after);
        } else {
            status_ = WIFSIGNALED(how) ? 128 + WTERMSIG(how) : WEXITSTATUS(how);
        }
    }
    return status_;
}

void Child::interrupt() const {
    if (!status_) {
        kill(pid_, SIGTERM);
    }
}

std::string Output::text() const {
    return contents_of(out);
}

void Output::require(int highest) const {
    if (status > highest) {
        throw Failure(error_of(status, err));
    }
}

Output run(const Launch& launch, const std::atomic<bool>& interrupt) {
    Descriptor out = nameless_file();
    const Descriptor err = nameless_file();
    Child child(launch, out.get(), err.get());
    while (true) {
        if (const auto status = child.wait_for(100ms)) {
            return {*status, std::move(out), contents_of(err)};
        }
        if (interrupt) {
            child.interrupt();
        }
    }
}

std::string error_in(std::string_view err) {
    constexpr std::string_view mark = "amble: ";
    const std::vector<std::string_view> lines = split(err, "\n");
    const bool has_error = !lines.empty() && lines.back().starts_with(mark);
    return has_error ? std::string(lines.back().substr(mark.size())) : "";
}

Error error_of(int status, std::string_view err) {
    if (status == 128 + SIGINT || status == 128 + SIGTERM) {
        return {Error::Kind::interrupted, "interrupted"};
    }
    const std::string said = error_in(err);
    return {status == 2 ? Error::Kind::bad_input : Error::Kind::cannot_do,
            said.empty() ? fmt::format("amble ended with status {}", status) : said};
}

}  // namespace amble::launch
