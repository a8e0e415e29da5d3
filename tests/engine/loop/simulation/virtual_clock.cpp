#include "engine/loop/simulation/virtual_clock.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <ctime>

namespace amble::test {
namespace {

struct Reading {
    std::atomic<bool> is_virtual;
    std::atomic<Duration> elapsed;
    std::atomic<Duration> correction;
};

Reading& reading() {
    static Reading the_reading;
    return the_reading;
}

}  // namespace

VirtualClock::VirtualClock() {
    reading().elapsed = 0s;
    reading().correction = 0s;
    reading().is_virtual = true;
}

VirtualClock::~VirtualClock() {
    reading().is_virtual = false;
}

Duration VirtualClock::elapsed() {
    return reading().elapsed;
}

void VirtualClock::advance(Duration step) {
    reading().elapsed = elapsed() + step;
}

void VirtualClock::correct(Duration step) {
    reading().correction = reading().correction.load() + step;
}

}  // namespace amble::test

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.

/// Takes the place of the C library's, so that the code under test needs no seam for it.
extern "C" int clock_gettime(clockid_t clock, timespec* result) noexcept {
    using namespace amble;
    using namespace amble::test;
    if (!reading().is_virtual || (clock != CLOCK_REALTIME && clock != CLOCK_BOOTTIME)) {
        return static_cast<int>(syscall(SYS_clock_gettime, clock, result));
    }
    Duration time = VirtualClock::elapsed();
    if (clock == CLOCK_REALTIME) {
        time += VirtualClock::start.time_since_epoch() + reading().correction.load();
    }
    *result = {time / 1s, (time % 1s) / 1ns};
    return 0;
}

/// A virtual minute has eighty commits, and no crash.
extern "C" int fdatasync(int /*descriptor*/) {
    return 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
