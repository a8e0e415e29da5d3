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

/// What the operator wants of the job just now.
struct StandingOrders {
    /// Why it is paused, or empty.
    std::string pause;
    /// The command that ends the pause, if one does.
    std::string resumed_by;
    /// Both by host, which covers its subdomains. A skip's value is true.
    StringMap<bool> skipped;
    StringMap<Duration> slowed;
    /// The host of the latest order, if it had one.
    std::string latest_host;
    /// A cluster's, which hold beside the user's own. Null for a lone job.
    std::shared_ptr<const ExclusionList> exclusions;
};

/// What a cluster asks of all its workers. It holds beside what each is told by itself.
struct SharedOrders {
    bool is_paused = false;
    std::vector<std::string> skipped;
    StringMap<Duration> slowed;
    std::shared_ptr<const ExclusionList> exclusions;
};

/// Where the operator and a job meet, for the life of the process: it keeps the orders for the job
/// to take, and the status for the operator to ask for. Any thread may call it.
///
/// Make it before the workspace, so that `amble stop` returns only once that is free.
class ControlChannel {
public:
    /// `stop` must make the job end.
    ControlChannel(std::string job, const Settings& settings, std::function<void()> stop);
    ~ControlChannel();

    /// Starts to take orders, unless it has tried before. Slow-downs of earlier runs still hold.
    /// The error says why it cannot be steered.
    Result<> open(Workspace& workspace);

    Answer handle(const Order& order);
    /// The operator is there.
    void note_sign();
    bool was_told_to_stop() const;
    SiteUnit site_unit() const { return unit_; }
    /// Those that were given for this workspace alone.
    StringMap<Duration> own_slowdowns() const;

    /// Replaces the cluster's orders.
    void share(SharedOrders orders);
    /// Waits for the job to carry out the latest of them.
    bool has_obeyed_shared_orders(Duration patience);
    std::shared_ptr<const ExclusionList> shared_exclusions() const;
    /// Pauses the job for this reason, whatever its orders, until it is given an empty one.
    void hold(std::string why);

    /// For the job: the orders, if they have changed since it last took them. It records them in
    /// the workspace, and must then `acknowledge` them.
    std::optional<StandingOrders> take_orders(Workspace& workspace, Time now);
    /// Makes `take_orders` give them once more, for a new engine.
    void repeat_orders();
    void acknowledge(bool is_unknown_host = false);

    void publish(Status status);
    Status status();
    /// How the latest run ended. `repeat_orders` forgets it.
    void note_ending(State state, std::string why);
    /// For a process that is about to exit. From now on the state is `stopped` or `done`.
    Status close();

    /// For a daemon between visits, a few times a second.
    void idle(Workspace& workspace, Time next_visit);
    /// For a daemon that ends between visits.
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
    /// With the pause of either, but only the job's own skips and slow-downs.
    StandingOrders orders_;
    SharedOrders shared_;
    std::string hold_;
    std::optional<std::pair<State, std::string>> ending_;
    std::optional<Status> last_status_;
    Time last_sign_;
    bool is_told_to_pause_ = false;
    bool is_told_to_stop_ = false;
    bool is_unknown_host_ = false;
    Result<> opened_;
    /// Counts the changes of `orders_`, and how many of them the job has taken and carried out.
    std::uint64_t given_ = 1;
    std::uint64_t taken_ = 0;
    std::uint64_t carried_out_ = 0;
    /// Which of them brought `shared_`.
    std::uint64_t shared_as_ = 0;

    // Last, so that its thread ends first.
    std::unique_ptr<OrderServer> server_;
};

}  // namespace amble::control
