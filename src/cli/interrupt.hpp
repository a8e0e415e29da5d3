#pragma once

#include <atomic>

namespace amble::cli {

/// From now on, Ctrl-C, SIGTERM and SIGHUP set the flag. A second Ctrl-C ends the process, which
/// loses no more than a crash would. A closed pipe or a limit on file size becomes a plain error.
const std::atomic<bool>& catch_interrupts();

}  // namespace amble::cli
