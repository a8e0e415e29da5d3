#pragma once

#include <functional>
#include <list>

#include "engine/net/event_loop.hpp"

namespace amble::render {

/// Holds back the answers to a page's requests: see `Experiment::latency`.
class SlowLink {
public:
    SlowLink(EventLoop& loop, Duration latency);

    /// Calls `deliver` later, unless the link is destroyed first. It must not destroy the link.
    void carry(bool waits_for_frame, std::function<void()> deliver);
    void first_frame_was_drawn();

private:
    struct Parcel {
        Time sent;
        bool waits_for_frame;
        std::function<void()> deliver;
    };

    Time due(const Parcel& parcel) const;
    void advance();

    EventLoop& loop_;
    Duration latency_;
    bool has_drawn_ = false;
    std::list<Parcel> parcels_;
    EventLoop::Timer timer_;
};

}  // namespace amble::render
