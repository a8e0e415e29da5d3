#pragma once

#include <atomic>

namespace amble::cli {

/// From now on, Ctrl-C, SIGTERM and SIGHUP set the flag. A second Ctrl-C ends the process, which
/// loses no more than a crash would. A closed pipe or a limit on file size becomes a plain error.
const std::atomic<bool>& catch_interrupts();

/// Sets the same flag, for `amble stop`. Any thread may call it.
void stop_on_request();
/// An interrupted job has then done as it was asked, and exits 0.
bool was_stopped_on_request();

}  // namespace amble::cli
