#pragma once

// How the jobs of one user share a site's pace. Each job records its requests in a shared table,
// and counts the others' requests as its own: it keeps its gap after them, includes them in its
// limit on open requests, and obeys their Retry-After. Jobs of a similar pace take turns. So a site
// never gets more requests than the fastest of the jobs would send alone.
//
// A job that paces by domain shares with every job on any host of that domain. Jobs that pace by
// host share only on the same host.
//
// The table has a fixed size and evicts the oldest entries first, so a request costs O(1).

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

/// The recent requests of the user's jobs to one site. All zeros means a free slot.
struct PaceEntry {
    struct OpenCount {
        JobNumber job;
        std::uint16_t open = 0;
    };

    std::uint64_t key = 0;
    Time last_end;
    Time not_before;
    /// When the open requests time out, so that a frozen job cannot block the others for ever.
    Time open_until;
    /// The job that goes next: when it last had a turn, when it will ask again, and its gap.
    Time waiter_last_end;
    Time waiter_due;
    JobNumber waiter;
    std::uint16_t waiter_gap_seconds = 0;
    std::array<OpenCount, 3> counts{};
};

/// The table that the jobs share.
class PaceTable {
public:
    virtual ~PaceTable() = default;

    /// Only between `lock` and `unlock`.
    virtual std::span<PaceEntry> entries() = 0;
    virtual void lock() = 0;
    virtual void unlock() = 0;

    virtual JobNumber this_job() const = 0;
    virtual bool is_running(JobNumber job) const = 0;
};

class SharedPace {
public:
    /// The keys of the entries that count an open request. The second may be 0.
    using Reservation = std::array<std::uint64_t, 2>;

    struct Wait {
        Time until;
        /// The end of a Retry-After that another job was given.
        Time not_before;
    };

    explicit SharedPace(PaceTable& table) : table_(table) {}

    /// Registers a request that `pace` would let start now, or says how long it must wait.
    std::expected<Reservation, Wait> reserve(std::string_view host, const Pace& pace, Time now);
    /// Ends that request. `pace` has recorded the outcome.
    void release(const Reservation& reservation, const Pace& pace, const Outcome& outcome);

private:
    std::span<PaceEntry> slots_for(std::uint64_t key);
    PaceEntry* find(std::uint64_t key);
    PaceEntry& find_or_add(std::uint64_t key, Time now);
    int open_by_others(PaceEntry& entry, Time now) const;
    Wait wait_at(std::span<PaceEntry* const> entries, const Pace& pace, Time now) const;
    bool must_yield(const PaceEntry& entry, const Pace& pace, Time now) const;
    void queue_at(PaceEntry& entry, const Pace& pace, Time until, Time now) const;
    PaceEntry::OpenCount* count_in(PaceEntry& entry) const;

    PaceTable& table_;
};

}  // namespace amble
