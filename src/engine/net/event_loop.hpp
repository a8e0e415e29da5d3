#pragma once

#include <functional>
#include <vector>

#include "base/file.hpp"
#include "base/time.hpp"

namespace amble {

struct Readiness {
    bool readable = false;
    bool writable = false;
};

/// Waits on descriptors and timers with epoll. For one thread.
class EventLoop {
public:
    using Handler = std::function<void(int fd, Readiness)>;

    /// Calls its function once, at or after the time that it was set for.
    class Timer {
    public:
        Timer(EventLoop& loop, std::function<void()> ring);
        Timer(const Timer&) = delete;
        Timer& operator=(const Timer&) = delete;
        ~Timer();

        void set(Time when) { when_ = when; }
        void clear() { when_ = Time::max(); }

    private:
        friend class EventLoop;

        EventLoop& loop_;
        std::function<void()> ring_;
        Time when_ = Time::max();
    };

    EventLoop();

    Time now() const { return clock_.now(); }
    const Clock& clock() const { return clock_; }

    /// Starts to watch `fd`, or changes what it is watched for.
    void watch(int fd, Readiness wanted, Handler handler);
    void forget(int fd);

    /// Handles what is ready, waiting for it until `deadline` at most.
    void run_once(Time deadline);

private:
    void ring_timers();

    Clock clock_;
    Descriptor epoll_;
    /// By descriptor.
    std::vector<Handler> handlers_;
    /// Searched in full: there is one for each component, not one for each request.
    std::vector<Timer*> timers_;
};

/// Wakes an event loop from another thread or a signal handler.
class WakeupEvent {
public:
    WakeupEvent(EventLoop& loop, std::function<void()> answer);
    WakeupEvent(const WakeupEvent&) = delete;
    WakeupEvent& operator=(const WakeupEvent&) = delete;
    ~WakeupEvent();

    void ring() const;

private:
    EventLoop& loop_;
    Descriptor event_;
};

}  // namespace amble
