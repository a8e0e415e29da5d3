#include "app/cli/interrupt.hpp"

#include <unistd.h>

#include <csignal>
#include <utility>

#include "app/cli/keyboard.hpp"

namespace amble::cli {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<bool> stopped_on_request = false;

void on_signal(int number) {
    // timeout(1) and service managers may send SIGTERM twice, and mean it once.
    if (interrupted.exchange(true) && number == SIGINT) {
        restore_terminal();
        _exit(std::to_underlying(Exit::interrupted));
    }
}

}  // namespace

const std::atomic<bool>& catch_interrupts() {
    std::signal(SIGINT, on_signal);
    std::signal(SIGTERM, on_signal);
    if (std::signal(SIGHUP, on_signal) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN);  // Under nohup.
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    return interrupted;
}

void stop_on_request() {
    stopped_on_request = true;
    interrupted = true;
}

bool was_stopped_on_request() {
    return stopped_on_request;
}

}  // namespace amble::cli
