#include "app/cli/keyboard.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "base/time.hpp"

namespace amble::cli {
namespace {

constexpr std::chrono::milliseconds keyboard_nap = 100ms;
constexpr tcflag_t by_lines_with_echo = ICANON | ECHO;

termios usual_terminal_mode{};
std::atomic<bool> has_changed_terminal = false;

bool is_in_foreground() {
    return isatty(STDIN_FILENO) == 1 &&
           (tcgetpgrp(STDIN_FILENO) == getpgrp() || tcgetpgrp(STDIN_FILENO) < 0);
}

/// A shell sets its own mode again after Ctrl-Z, so this is checked each time.
void take_single_keys() {
    termios mode{};
    if (tcgetattr(STDIN_FILENO, &mode) != 0 || (mode.c_lflag & by_lines_with_echo) == 0) {
        return;
    }
    if (!has_changed_terminal) {
        usual_terminal_mode = mode;
        has_changed_terminal = true;
    }
    mode.c_lflag &= ~by_lines_with_echo;
    // A read then never blocks, even if another reader was quicker.
    mode.c_cc[VMIN] = 0;
    mode.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
}

bool wait_for_key() {
    pollfd input{STDIN_FILENO, POLLIN};
    std::array<char, 64> keys{};
    if (is_in_foreground()) {
        take_single_keys();
        if (poll(&input, 1, keyboard_nap.count()) == 0) {
            return false;
        }
        if (read(STDIN_FILENO, keys.data(), keys.size()) > 0) {
            return true;
        }
    }
    std::this_thread::sleep_for(keyboard_nap);
    return false;
}

}  // namespace

Keyboard::Keyboard(std::function<void()> pressed)
    : thread_([pressed = std::move(pressed)](const std::stop_token& token) {
          // Reading just as the job is put in the background must fail, not suspend it.
          sigset_t suspends;
          sigemptyset(&suspends);
          sigaddset(&suspends, SIGTTIN);
          pthread_sigmask(SIG_BLOCK, &suspends, nullptr);
          while (!token.stop_requested()) {
              if (wait_for_key()) {
                  pressed();
              }
          }
          restore_terminal();
      }) {}

void restore_terminal() {
    if (has_changed_terminal && is_in_foreground()) {
        tcsetattr(STDIN_FILENO, TCSANOW, &usual_terminal_mode);
    }
}

}  // namespace amble::cli
