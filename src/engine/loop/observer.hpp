#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace amble {

/// How far a run has come.
struct Progress {
    Duration elapsed{};
    /// In pages.
    std::uint64_t done = 0;
    std::uint64_t queued = 0;
    std::uint64_t failed = 0;
    Bytes received;
    /// Requests.
    std::size_t open = 0;
    /// Why nothing is being sent just now, or empty.
    std::string waiting_for;
    /// When a wait or a time limit says more about the end than the rate does.
    Duration least_left{};
    Duration most_left = Duration::max();
};

/// The person who is watching. Text that it is given is safe to print.
class Observer {
public:
    virtual ~Observer() = default;

    /// Called a few times a second.
    virtual void progress(const Progress& progress) = 0;
    virtual void warn(std::string_view message) = 0;
};

}  // namespace amble
