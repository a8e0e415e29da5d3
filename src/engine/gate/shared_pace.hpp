#pragma once

// How the jobs of one user share a site's pace. Each leaves a mark for every request on a board
// that all of them see, and counts the others' requests as its own: it keeps its gap after them,
// has no more open together with them than it may have alone, and obeys their Retry-After. Jobs
// of a like pace take turns. A site thus never gets more than the fastest of them would send.
//
// A job that paces by domain meets every job on any host of that domain. Jobs that pace by host
// meet only on the same host.
//
// The board has a fixed size and forgets the oldest marks first, so a request costs O(1).

#include <array>
#include <cstdint>
#include <expected>
#include <span>
#include <string_view>

#include "base/id.hpp"
#include "engine/gate/pace.hpp"

namespace amble {

/// Numbers the user's running jobs from 1.
using JobNumber = Id<struct JobNumberTag, std::uint16_t>;

/// What the user's jobs last did at one site. All zeros is a free place.
struct SiteMark {
    struct Visitor {
        JobNumber job;
        std::uint16_t open = 0;
    };

    std::uint64_t key = 0;
    Time last_end;
    Time not_before;
    /// The open requests have timed out by then, so a job that is frozen holds nobody for ever.
    Time open_until;
    /// The job that goes next: when it last had a turn, when it will ask again, and its gap.
    Time waiter_last_end;
    Time waiter_due;
    JobNumber waiter;
    std::uint16_t waiter_gap_seconds = 0;
    std::array<Visitor, 3> visitors{};
};

/// The memory that the jobs share.
class PaceBoard {
public:
    virtual ~PaceBoard() = default;

    /// Only between `lock` and `unlock`.
    virtual std::span<SiteMark> marks() = 0;
    virtual void lock() = 0;
    virtual void unlock() = 0;

    virtual JobNumber this_job() const = 0;
    virtual bool is_running(JobNumber job) const = 0;
};

class SharedPace {
public:
    /// The keys of the marks that an open request has left. The second may be 0.
    using Claim = std::array<std::uint64_t, 2>;

    struct Wait {
        Time until;
        /// The end of a Retry-After that another job was given.
        Time not_before;
    };

    explicit SharedPace(PaceBoard& board) : board_(board) {}

    /// For a request to `host` that `pace` would let start now.
    std::expected<Claim, Wait> claim(std::string_view host, const Pace& pace, Time now);
    /// Ends that request. `pace` has recorded the outcome.
    void release(const Claim& claim, const Pace& pace, const Outcome& outcome);

private:
    std::span<SiteMark> places_for(std::uint64_t key);
    SiteMark* find(std::uint64_t key);
    SiteMark& find_or_add(std::uint64_t key, Time now);
    int open_by_others(SiteMark& mark, Time now) const;
    Wait wait_at(std::span<SiteMark* const> marks, const Pace& pace, Time now) const;
    bool gives_way(const SiteMark& mark, const Pace& pace, Time now) const;
    void queue_at(SiteMark& mark, const Pace& pace, Time until, Time now) const;
    SiteMark::Visitor* place_in(SiteMark& mark) const;

    PaceBoard& board_;
};

}  // namespace amble
