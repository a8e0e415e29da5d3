#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "cluster/control/orders.hpp"
#include "cluster/schema/ids.hpp"
#include "cluster/schema/options.hpp"
#include "engine/control/control_channel.hpp"
#include "engine/gate/exclusion_file.hpp"

namespace amble::cluster {

/// Passes the cluster's orders and exclusions to a worker's `ControlChannel`, and the worker's
/// status and its user's exclusions to the cluster. It has a thread and a connection of its own,
/// for the life of the process. While the database is unavailable it keeps trying.
class ControlSync {
public:
    /// The workspace must be enrolled, and the channel must outlive this.
    ControlSync(Membership membership, WorkspaceId workspace, control::ControlChannel& channel);
    /// Tells the cluster how the worker ended, if that takes no more than a moment.
    ~ControlSync();

    /// Call it after each join. When it returns, the channel has the orders as they are now, or
    /// else holds the worker back until it does. Throws `Failure` if the database refuses them.
    void catch_up();

private:
    struct Sample {
        Time at;
        std::uint64_t pages = 0;
    };

    void keep_syncing();
    bool attempt(const std::function<void()>& step);
    void connect();
    void listen(bool reads_all);
    void read_orders(bool reads_all);
    void report_if_due();
    void report(control::Status status);
    double pages_per_second(Time now);
    void send_last_report();

    const Membership membership_;
    const WorkspaceId workspace_;
    const std::int64_t process_ = random_id();
    control::ControlChannel& channel_;
    const Clock clock_;

    // Only its own thread uses these.
    std::optional<pg::Connection> connection_;
    ExclusionWatch own_exclusions_;
    std::optional<OrdersVersion> first_version_;
    OrdersVersion version_;
    OrdersVersion last_order_;
    OrdersVersion last_exclusion_;
    OrdersVersion obeyed_;
    Time heard_at_;
    Time report_at_;
    std::deque<Sample> samples_;
    Time sampled_at_;

    std::mutex mutex_;
    std::condition_variable changed_;
    /// Count the calls of `catch_up`, and how many of them a whole reading has followed.
    std::uint64_t asked_ = 0;
    std::uint64_t answered_ = 0;
    std::optional<Error> refusal_;
    std::atomic<Time> closing_at_ = Time::max();

    std::thread thread_;
};

}  // namespace amble::cluster
