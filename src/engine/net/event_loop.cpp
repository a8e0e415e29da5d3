#include "engine/net/event_loop.hpp"

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <span>

namespace amble {
namespace {

/// epoll's own clock stops during a suspend, so no wait is long.
constexpr Duration longest_wait = 1s;

Descriptor checked(int fd) {
    if (fd < 0) {
        throw Failure(system_error("set up the event loop", errno));
    }
    return Descriptor(fd);
}

}  // namespace

EventLoop::Timer::Timer(EventLoop& loop, std::function<void()> ring)
    : loop_(loop), ring_(std::move(ring)) {
    loop_.timers_.push_back(this);
}

EventLoop::Timer::~Timer() {
    std::erase(loop_.timers_, this);
}

EventLoop::EventLoop() : epoll_(checked(epoll_create1(EPOLL_CLOEXEC))) {}

void EventLoop::watch(int fd, Readiness wanted, Handler handler) {
    const auto index = static_cast<std::size_t>(fd);
    if (index >= handlers_.size()) {
        handlers_.resize(index + 1);
    }
    epoll_event event{};
    event.events = (wanted.readable ? EPOLLIN : 0U) | (wanted.writable ? EPOLLOUT : 0U);
    event.data.fd = fd;
    // Closing a descriptor takes it out of epoll unseen, and its number may since have come back.
    const bool changed =
        handlers_[index] && epoll_ctl(epoll_.get(), EPOLL_CTL_MOD, fd, &event) == 0;
    if (!changed) {
        epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, fd, &event);
    }
    handlers_[index] = std::move(handler);
}

void EventLoop::forget(int fd) {
    const auto index = static_cast<std::size_t>(fd);
    if (index < handlers_.size() && handlers_[index]) {
        handlers_[index] = nullptr;
        epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, fd, nullptr);
    }
}

void EventLoop::run_once(Time deadline) {
    for (const Timer* timer : timers_) {
        deadline = std::min(deadline, timer->when_);
    }
    const Time start = now();
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(
        std::clamp(deadline, start, start + longest_wait) - start);

    std::array<epoll_event, 128> events;
    const int count =
        epoll_wait(epoll_.get(), events.data(), events.size(), static_cast<int>(wait.count()));
    for (const epoll_event& event :
         std::span(events).first(static_cast<std::size_t>(std::max(count, 0)))) {
        const int fd = event.data.fd;
        // A copy, since a handler may replace itself.
        if (const Handler handler = handlers_[static_cast<std::size_t>(fd)]) {
            const bool broken = (event.events & (EPOLLERR | EPOLLHUP)) != 0;
            handler(fd, {.readable = broken || (event.events & EPOLLIN) != 0,
                         .writable = (event.events & EPOLLOUT) != 0});
        }
    }
    ring_timers();
}

void EventLoop::ring_timers() {
    const Time time = now();
    // NOLINTNEXTLINE(modernize-loop-convert): a callback may add or remove timers.
    for (std::size_t i = 0; i < timers_.size(); ++i) {
        if (Timer& timer = *timers_[i]; timer.when_ <= time) {
            timer.clear();
            timer.ring_();
        }
    }
}

WakeupEvent::WakeupEvent(EventLoop& loop, std::function<void()> answer)
    : loop_(loop), event_(checked(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))) {
    loop_.watch(event_.get(), {.readable = true}, [answer = std::move(answer)](int fd, Readiness) {
        eventfd_t rings = 0;
        eventfd_read(fd, &rings);
        answer();
    });
}

WakeupEvent::~WakeupEvent() {
    loop_.forget(event_.get());
}

void WakeupEvent::ring() const {
    eventfd_write(event_.get(), 1);
}

}  // namespace amble
