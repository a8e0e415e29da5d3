#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "cluster/pg/connection.hpp"
#include "cluster/schema/ids.hpp"
#include "cluster/schema/options.hpp"

namespace amble::cluster {

/// How far the database's clock is ahead of ours. One exchange tells it only within bounds, so a
/// time that is turned from one clock to the other comes out late, and no wait is cut short.
struct ClockSkew {
    Duration least{};
    Duration most{};

    static ClockSkew from(Time asked, Time database_time, Time answered) {
        return {database_time - answered, database_time - asked};
    }
    Time to_database(Time own) const { return own + most; }
    Time to_own(Time database_time) const { return database_time - least; }
    /// The best guess, for the record.
    Duration middle() const { return least <= 0s && 0s <= most ? 0s : (least + most) / 2; }
};

/// A worker's lease, which a thread of its own renews. It is timed from before each renewal is
/// asked for, on a clock that counts suspend, and given up a little early, so it ends here before
/// it does there.
class Lease {
public:
    /// `asked_at` is on `clock`.
    Lease(Membership membership, WorkerId worker, const Clock& clock, Time asked_at,
          ClockSkew skew);

    /// Once it is 0, it stays so. Any thread may ask.
    Duration left() const;
    /// Against `clock`.
    ClockSkew skew(const Clock& clock) const;
    Duration length() const { return membership_.lease; }
    /// A worker whose engine hangs must not keep its sites.
    void note_sign_of_life() { last_sign_ = clock_.now(); }

private:
    void keep_renewing(const std::stop_token& stop);
    void renew(pg::Connection& connection);
    Time end_after(Time asked_at) const;

    Membership membership_;
    WorkerId worker_;
    Clock clock_;
    std::atomic<Time> last_sign_;
    mutable std::mutex mutex_;
    Time end_;
    ClockSkew skew_;
    std::condition_variable_any nap_;
    std::jthread thread_;
};

}  // namespace amble::cluster
