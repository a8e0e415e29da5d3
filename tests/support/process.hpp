#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "support/files.hpp"

namespace amble::test {

using Arguments = std::vector<std::string>;

struct Finished {
    /// The exit status, or minus the signal that ended it.
    int status = 0;
    std::string out;
    std::string err;
};

/// A running program, which ends with this object or with the test program.
class Process {
public:
    /// `environment` holds "NAME=value" entries, which are added to ours.
    explicit Process(Arguments command, const Path& folder = ".", Arguments environment = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    void signal(int number) const;
    Finished wait();
    /// What it has written to stdout and to stderr so far.
    std::string out() const;
    std::string err() const;

private:
    TempDir output_;
    pid_t pid_ = 0;
};

/// Throws if `condition` does not come true within a minute.
void wait_until(const std::function<bool()>& condition);

/// Whether something listens on this port of 127.0.0.1.
bool is_listening(int port);

}  // namespace amble::test
