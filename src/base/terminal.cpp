#include "base/terminal.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/temp_folder.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

std::string_view variable(const char* name) {
    const char* value = secure_getenv(name);
    return value ? value : "";
}

/// Takes the rest of the output, once its reader has stalled at a bad time.
struct Spool {
    std::function<bool()> is_due;
    std::optional<File> file;
    /// Printed since stdout was last seen to have room.
    std::size_t unchecked = 0;
};

Spool& spool() {
    static Spool the_spool;
    return the_spool;
}

/// A pipe that is ready takes a page without blocking, and stdio writes a page at a time. So one
/// look is good for half a page.
constexpr std::size_t checked_every = 2048;

void write_out(std::string_view text) {
    if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
        throw Failure(system_error("write the output", errno));
    }
}

/// Returns when stdout has room, or the spool has its file.
void wait_for_reader(Spool& spool) {
    constexpr int patience_in_ms = 200;
    pollfd output{.fd = STDOUT_FILENO, .events = POLLOUT, .revents = 0};
    while (poll(&output, 1, patience_in_ms) == 0) {
        if (spool.is_due()) {
            // The file loses its name with the folder, so nothing is left of it after a kill.
            const TempFolder folder;
            spool.file = or_throw(File::open(folder.path() / "output", O_RDWR | O_CREAT));
            return;
        }
    }
}

}  // namespace

void spool_output_when(std::function<bool()> is_due) {
    spool().is_due = std::move(is_due);
}

void print(std::string_view text) {
    Spool& rest = spool();
    while (rest.is_due && !rest.file && rest.unchecked + text.size() > checked_every) {
        const std::size_t room = checked_every - std::exchange(rest.unchecked, 0);
        write_out(text.substr(0, room));
        text.remove_prefix(room);
        wait_for_reader(rest);
    }
    rest.unchecked += text.size();
    rest.file ? rest.file->write(text) : write_out(text);
}

void finish_printing() {
    const std::optional<File> file = std::exchange(spool(), {}).file;
    constexpr Bytes piece = kibibytes(256);
    for (Bytes offset; file; offset += piece) {
        const std::string text = file->read_at(offset, piece);
        if (text.empty()) {
            break;
        }
        write_out(text);
    }
    if (std::fflush(stdout) != 0) {
        throw Failure(system_error("write the output", errno));
    }
}

void tell(std::string_view text) {
    if (!text.empty()) {
        std::fwrite(text.data(), 1, text.size(), stderr);
    }
}

void tell_warning(std::string_view message) {
    tell(fmt::format("warning: {}\n", printable(message)));
}

void tell_error(std::string_view message) {
    tell(fmt::format("amble: {}\n", printable(message)));
}

bool is_terminal(int fd) {
    return isatty(fd) == 1 && variable("TERM") != "dumb";
}

bool has_colour(int fd) {
    return is_terminal(fd) && variable("NO_COLOR").empty();
}

}  // namespace amble
