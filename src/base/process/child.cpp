#include "base/process/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "base/text.hpp"

namespace amble::process {
namespace {

constexpr Duration look_again_after = 5ms;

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

Child::Child(const Launch& launch, int out, int err)
    : pid_(spawn(launch, {.out = out, .err = err})) {}

Child::~Child() {
    if (!status_) {
        // Otherwise it would stay a zombie for as long as we run.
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

}  // namespace amble::process
