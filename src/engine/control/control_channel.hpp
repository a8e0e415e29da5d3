#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>

#include "base/hash.hpp"
#include "engine/control/order.hpp"
#include "engine/gate/exclusion_list.hpp"
#include "engine/settings/settings.hpp"
#include "engine/store/workspace.hpp"

namespace amble::control {

class OrderServer;

/// The operator's orders that are currently in force.
struct StandingOrders {
    /// Why it is paused, or empty.
    std::string pause;
    /// The command that ends the pause, if one does.
    std::string resumed_by;
    /// Both are keyed by host, and cover its subdomains. The values in `skipped` are all true.
    StringMap<bool> skipped;
    StringMap<Duration> slowed;
    /// The host of the latest order, if it had one.
    std::string latest_host;
    /// A cluster's exclusions, which apply as well as the user's own. Null outside a cluster.
    std::shared_ptr<const ExclusionList> exclusions;
};

/// A cluster's orders to all its workers. They apply as well as each worker's own orders.
struct SharedOrders {
    bool is_paused = false;
    std::vector<std::string> skipped;
    StringMap<Duration> slowed;
    std::shared_ptr<const ExclusionList> exclusions;
};

/// Connects the operator to a job, for the life of the process. It holds orders until the job takes
/// them, and holds the job's latest status for the operator. Thread-safe.
///
/// Construct it before the workspace, so that `amble stop` returns only once that is unlocked.
class ControlChannel {
public:
    /// `stop` must make the job end.
    ControlChannel(std::string job, const Settings& settings, std::function<void()> stop);
    ~ControlChannel();

    /// Starts listening for orders; later calls return the first result. It also restores the
    /// slow-downs of earlier runs. An error says why the job cannot be steered.
    Result<> open(Workspace& workspace);

    Answer handle(const Order& order);
    /// Records that the operator is present, which resets the `--attended` timer.
    void note_activity();
    bool was_told_to_stop() const;
    SiteUnit site_unit() const { return unit_; }
    /// The slow-downs given for this workspace, without the cluster's.
    StringMap<Duration> own_slowdowns() const;

    /// Replaces the cluster's orders.
    void share(SharedOrders orders);
    /// Waits for the job to carry out the cluster's latest orders.
    bool has_obeyed_shared_orders(Duration timeout);
    std::shared_ptr<const ExclusionList> shared_exclusions() const;
    /// Pauses the job for this reason, whatever its orders. An empty reason ends that pause.
    void hold(std::string why);

    /// For the job: the orders, if they have changed since it last took them. It records them in
    /// the workspace, and must then `acknowledge` them.
    std::optional<StandingOrders> take_orders(Workspace& workspace, Time now);
    /// Makes `take_orders` return the orders again, for a new engine.
    void repeat_orders();
    void acknowledge(bool is_unknown_host = false);

    void publish(Status status);
    Status status();
    /// How the latest run ended. `repeat_orders` forgets it.
    void note_ending(State state, std::string why);
    /// For a process that is about to exit. From now on the state is `stopped` or `done`.
    Status close();

    /// A daemon calls this a few times a second between visits.
    void idle(Workspace& workspace, Time next_visit);
    /// Whether it was told to visit since the last call.
    bool take_order_to_visit();
    /// A daemon calls this when it exits between visits.
    void retire(Workspace& workspace);

private:
    void update_pause();
    StandingOrders all_orders() const;
    Status status_now();
    void carry_out(const Order& order, const std::string& host);

    SiteUnit unit_;
    std::optional<Duration> attended_;
    std::function<void()> stop_;
    std::string job_;
    Clock clock_;
    Time started_at_;

    mutable std::mutex mutex_;
    std::condition_variable acknowledged_;
    Status status_;
    /// The job's own skips and slow-downs. Its pause may be the job's or the cluster's.
    StandingOrders orders_;
    SharedOrders shared_;
    std::string hold_;
    std::optional<std::pair<State, std::string>> ending_;
    std::optional<Status> last_status_;
    Time last_activity_;
    bool is_told_to_pause_ = false;
    bool is_told_to_stop_ = false;
    bool is_told_to_visit_ = false;
    bool is_unknown_host_ = false;
    Result<> opened_;
    /// Version numbers of the orders: the latest given, taken by the job, and carried out.
    std::uint64_t given_ = 1;
    std::uint64_t taken_ = 0;
    std::uint64_t carried_out_ = 0;
    /// The version at which `shared_` last changed.
    std::uint64_t shared_as_ = 0;

    // Last, so that its thread ends first.
    std::unique_ptr<OrderServer> server_;
};

}  // namespace amble::control
