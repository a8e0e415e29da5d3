#pragma once

#include <sys/types.h>

#include <atomic>
#include <optional>
#include <string>

#include "base/file.hpp"
#include "base/process/spawn.hpp"
#include "base/time.hpp"

// Running amble itself, or another program, without a shell. Failing to start throws `Failure`.
namespace amble::process {

/// A process, which goes on when this object is gone.
class Child {
public:
    /// It reads nothing, writes to these descriptors, and has no other of ours.
    Child(const Launch& launch, int out, int err);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child();

    pid_t pid() const { return pid_; }
    /// Its exit status as a shell reports it, if it ends in that time.
    std::optional<int> wait_for(Duration patience);
    /// Asks it to save its work and end.
    void interrupt() const;

private:
    pid_t pid_ = 0;
    std::optional<int> status_;
};

struct Output {
    int status = 0;
    /// A file with no name, since an export can be larger than memory.
    Descriptor out;
    std::string err;

    std::string text() const;
    /// Throws what amble said, unless the status is at most `highest`.
    void require(int highest = 0) const;
};

/// Runs to the end. Once `interrupt` is set, the child is told to end.
Output run(const Launch& launch, const std::atomic<bool>& interrupt);

/// The error that an amble ended with, from what it wrote to stderr. Empty if there is none.
std::string error_in(std::string_view err);
/// The same as an `Error` of the kind that its exit status stands for.
Error error_of(int status, std::string_view err);

}  // namespace amble::process
