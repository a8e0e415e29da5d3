#pragma once

#include "jobs/watch/job_type.hpp"

namespace amble::watch {

/// For `--send-test`. Prints a line for each channel, and throws `Failure` if any did not take it.
void send_test_messages(const PreparedWatch& job);

}  // namespace amble::watch
