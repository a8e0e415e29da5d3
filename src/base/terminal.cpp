#include "base/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

std::string_view variable(const char* name) {
    const char* value = secure_getenv(name);
    return value ? value : "";
}

}  // namespace

void print(std::string_view text) {
    if (!text.empty() && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
        throw Failure(system_error("write the output", errno));
    }
}

void finish_printing() {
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
