#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/process/spawn.hpp"
#include "base/time.hpp"

namespace amble::process {

struct Limits {
    /// Of address space. Past it the child's allocations fail.
    Bytes memory;
    Duration time;
    Bytes output;
};

struct LimitedRun {
    enum class End { by_itself, timed_out, too_much_output };

    End end = End::by_itself;
    /// As a shell reports it.
    int status = 0;
    std::string out;
    /// The last few kilobytes.
    std::string err;
};

/// Pipes untrusted `input` through a program, and kills it past a limit. The limits are in force
/// before it reads its first byte. Ctrl-C does not reach it. Throws `Failure` if it cannot start.
LimitedRun run_limited(Launch launch, std::string_view input, const Limits& limits);

}  // namespace amble::process
