#pragma once

#include <optional>
#include <vector>

#include "base/bytes.hpp"
#include "base/id.hpp"
#include "base/time.hpp"

namespace amble {

/// Keeps the open requests to what the operator's line carries, much as TCP does with packets.
///
/// A reply's *transit* is its time without the server's thinking: connecting, and receiving. A slow
/// site lengthens its own, and a full line everybody's. So the window halves when most replies of a
/// round take more than an eighth of their timeout in transit, and otherwise grows with each reply:
/// twofold a round until the first cut, and by an eighth after it.
///
/// A request counts for a second, or once its reply has begun for most of its timeout. So
/// hosts that hang hold nobody up for long.
class CongestionWindow {
public:
    /// An open request's.
    struct Slot {
        Time opened_at;
        Duration timeout{};
        bool is_receiving = false;

        Time counts_until() const;
    };
    struct Sample {
        SiteId site;
        Duration transit;
        Bytes size;
    };

    /// When another request may start, unless one ends first.
    Time room_at() const;
    std::size_t size() const { return static_cast<std::size_t>(size_); }

    Slot open(Duration timeout, Time now);
    void note_head(Slot& slot);
    /// There is a sample only if a reply began.
    void close(const Slot& slot, const std::optional<Sample>& sample, Time now);

    /// Whether the line was found to be full while this request was open.
    bool was_congested(const Slot& slot) const { return congested_at_ >= slot.opened_at; }

private:
    void add(const Slot& slot);
    void remove(const Slot& slot);
    double tolerance() const;
    void end_round(Time now);

    double size_ = 32;
    bool is_starting_ = true;
    /// Of each open request, in order.
    std::vector<Time> counted_until_;
    std::size_t receiving_ = 0;

    /// Transits, as shares of their timeouts.
    std::vector<double> round_;
    std::vector<SiteId> slow_sites_;
    Bytes slow_size_;
    /// The usual transit on an idle line, if that is long, as over a satellite.
    double idle_transit_ = 0;
    Time cut_at_;
    Time congested_at_;
};

}  // namespace amble
