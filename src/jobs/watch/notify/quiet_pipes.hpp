#pragma once

#include <csignal>
#include <ctime>

namespace amble::notify {

/// While it lives, a write by this thread to a closed pipe or socket fails with EPIPE and does not
/// end the process, whatever the program's disposition of SIGPIPE.
class QuietPipes {
public:
    QuietPipes() {
        sigemptyset(&pipe_signal_);
        sigaddset(&pipe_signal_, SIGPIPE);
        pthread_sigmask(SIG_BLOCK, &pipe_signal_, &mask_before_);
    }
    QuietPipes(const QuietPipes&) = delete;
    QuietPipes& operator=(const QuietPipes&) = delete;
    ~QuietPipes() {
        const timespec no_wait{};
        sigtimedwait(&pipe_signal_, nullptr, &no_wait);
        pthread_sigmask(SIG_SETMASK, &mask_before_, nullptr);
    }

private:
    sigset_t pipe_signal_{};
    sigset_t mask_before_{};
};

}  // namespace amble::notify
