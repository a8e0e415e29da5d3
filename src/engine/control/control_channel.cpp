#include "engine/control/control_channel.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "engine/control/saved_status.hpp"
#include "engine/control/socket.hpp"
#include "engine/store/restrictions.hpp"

namespace amble::control {
namespace {

/// Not waiting longer is safe: a busy job sends nothing, and takes its orders before its next send.
constexpr Duration acknowledge_timeout = 700ms;

/// Marks a cluster's slow-down, so that a later run does not restore it as the workspace's own.
constexpr std::string_view by_the_cluster = "the cluster's";

std::vector<Restriction> slowdowns_in(const StandingOrders& own, const SharedOrders& shared) {
    std::vector<Restriction> slowdowns;
    for (const auto& [host, gap] : own.slowed) {
        slowdowns.push_back({.host = host, .gap = gap});
    }
    for (const auto& [host, gap] : shared.slowed) {
        slowdowns.push_back({.host = host, .text = std::string(by_the_cluster), .gap = gap});
    }
    return slowdowns;
}

void record_orders(sql::Database& database, const StandingOrders& orders,
                   const std::vector<Restriction>& slowdowns, Time now) {
    std::vector<Restriction> pauses;
    if (!orders.pause.empty()) {
        pauses.push_back({.text = orders.pause});
    }
    std::vector<Restriction> skips;
    for (const auto& [host, is_skipped] : orders.skipped) {
        skips.push_back({.host = host});
    }
    record_restrictions(database, Restriction::Kind::pause, pauses, now);
    record_restrictions(database, Restriction::Kind::skip, skips, now);
    record_restrictions(database, Restriction::Kind::slow, slowdowns, now);
}

}  // namespace

ControlChannel::ControlChannel(std::string job, const Settings& settings,
                               std::function<void()> stop)
    : unit_(settings.sites.general.named_policy.unit),
      attended_(settings.attended),
      stop_(std::move(stop)),
      job_(std::move(job)),
      started_at_(clock_.now()),
      last_activity_(started_at_) {}

ControlChannel::~ControlChannel() = default;

Result<> ControlChannel::open(Workspace& workspace) {
    const std::scoped_lock lock(mutex_);
    if (!status_.workspace.empty()) {
        return opened_;
    }
    // Keep the figures that describe the workspace, and reset those of the last run.
    const Status last = load_status(workspace);
    status_ = {.workspace = workspace.folder(),
               .pages = last.pages,
               .queued = last.queued,
               .sites = last.sites,
               .average_size = last.average_size,
               .disk_needed = last.disk_needed,
               .disk_used = last.disk_used,
               .disk_free = last.disk_free};
    for (const Restriction& slow :
         restrictions_in_force(workspace.database(), Restriction::Kind::slow)) {
        if (slow.text != by_the_cluster) {
            orders_.slowed[slow.host] = slow.gap;
        }
    }
    try {
        server_ = std::make_unique<OrderServer>(
            workspace.folder(), [this](const Order& order) { return handle(order); });
    } catch (const Failure& failure) {
        opened_ = std::unexpected(failure.error());
    }
    return opened_;
}

Answer ControlChannel::handle(const Order& order) {
    std::unique_lock lock(mutex_);
    if (order.verb == Order::Verb::status) {
        return {status_now()};
    }
    const std::string host = order.host.empty() ? "" : site_name(unit_, order.host);
    carry_out(order, host);
    last_activity_ = clock_.now();
    update_pause();
    orders_.latest_host = host;
    const std::uint64_t number = ++given_;
    const bool is_done =
        order.verb != Order::Verb::stop &&
        acknowledged_.wait_for(lock, acknowledge_timeout, [&] { return carried_out_ >= number; });
    return {status_now(), host, is_done && is_unknown_host_};
}

void ControlChannel::carry_out(const Order& order, const std::string& host) {
    if (order.verb == Order::Verb::stop) {
        is_told_to_stop_ = true;
        stop_();
    } else if (order.verb == Order::Verb::skip) {
        orders_.skipped[host] = true;
    } else if (order.verb == Order::Verb::slow && order.gap > 0s) {
        orders_.slowed[host] = order.gap;
    } else if (order.verb == Order::Verb::slow) {
        orders_.slowed.erase(host);
    } else if (order.verb == Order::Verb::visit) {
        is_told_to_visit_ = true;
    } else {
        is_told_to_pause_ = order.verb == Order::Verb::pause;
    }
}

void ControlChannel::note_activity() {
    const std::scoped_lock lock(mutex_);
    last_activity_ = clock_.now();
}

bool ControlChannel::was_told_to_stop() const {
    const std::scoped_lock lock(mutex_);
    return is_told_to_stop_;
}

StringMap<Duration> ControlChannel::own_slowdowns() const {
    const std::scoped_lock lock(mutex_);
    return orders_.slowed;
}

void ControlChannel::share(SharedOrders orders) {
    const std::scoped_lock lock(mutex_);
    shared_ = std::move(orders);
    update_pause();
    shared_as_ = ++given_;
}

bool ControlChannel::has_obeyed_shared_orders(Duration timeout) {
    std::unique_lock lock(mutex_);
    return acknowledged_.wait_for(
        lock, timeout, [this] { return is_told_to_stop_ || carried_out_ >= shared_as_; });
}

std::shared_ptr<const ExclusionList> ControlChannel::shared_exclusions() const {
    const std::scoped_lock lock(mutex_);
    return shared_.exclusions;
}

void ControlChannel::hold(std::string why) {
    const std::scoped_lock lock(mutex_);
    hold_ = std::move(why);
    update_pause();
}

StandingOrders ControlChannel::all_orders() const {
    StandingOrders orders = orders_;
    for (const std::string& host : shared_.skipped) {
        orders.skipped[site_name(unit_, host)] = true;
    }
    for (const auto& [host, gap] : shared_.slowed) {
        Duration& longest = orders.slowed[site_name(unit_, host)];
        longest = std::max(longest, gap);
    }
    orders.exclusions = shared_.exclusions;
    return orders;
}

void ControlChannel::update_pause() {
    const bool is_absent = attended_ && clock_.now() - last_activity_ >= *attended_;
    std::string pause;
    std::string_view resumed_by = "amble resume";
    if (shared_.is_paused) {
        pause = "the operator paused the cluster";
        resumed_by = "amble resume --cluster";
    } else if (is_told_to_pause_) {
        pause = "the operator asked for it";
    } else if (is_absent && !is_told_to_stop_) {
        pause = fmt::format("nobody has given a sign for {}", format_duration(*attended_));
    } else {
        pause = hold_;
        resumed_by = "";
    }
    if (pause != orders_.pause && !is_told_to_stop_) {
        orders_.pause = std::move(pause);
        orders_.resumed_by = resumed_by;
        ++given_;
    }
}

std::optional<StandingOrders> ControlChannel::take_orders(Workspace& workspace, Time now) {
    std::unique_lock lock(mutex_);
    if (attended_) {
        update_pause();
    }
    if (std::exchange(taken_, given_) == given_) {
        return std::nullopt;
    }
    StandingOrders orders = all_orders();
    const std::vector<Restriction> slowdowns = slowdowns_in(orders_, shared_);
    lock.unlock();
    record_orders(workspace.database(), orders, slowdowns, now);
    return orders;
}

void ControlChannel::repeat_orders() {
    const std::scoped_lock lock(mutex_);
    ending_.reset();
    ++given_;
}

void ControlChannel::acknowledge(bool is_unknown_host) {
    const std::scoped_lock lock(mutex_);
    carried_out_ = taken_;
    is_unknown_host_ = is_unknown_host;
    acknowledged_.notify_all();
}

void ControlChannel::publish(Status status) {
    const std::scoped_lock lock(mutex_);
    status.workspace = status_.workspace;
    status_ = std::move(status);
}

Status ControlChannel::status() {
    const std::scoped_lock lock(mutex_);
    return status_now();
}

void ControlChannel::note_ending(State state, std::string why) {
    const std::scoped_lock lock(mutex_);
    ending_ = {state, std::move(why)};
}

Status ControlChannel::close() {
    const std::scoped_lock lock(mutex_);
    Status last = status_now();
    if (is_told_to_stop_) {
        last.set_inactive(State::stopped, "the operator asked for it");
    } else if (ending_) {
        last.set_inactive(ending_->first, ending_->second);
    } else {
        last.set_inactive(State::stopped, "it met an error");
    }
    last_status_ = last;
    return last;
}

Status ControlChannel::status_now() {
    if (last_status_) {
        return *last_status_;
    }
    update_pause();
    Status status = status_;
    status.job = job_;
    status.pid = getpid();
    status.started_at = started_at_;
    status.updated_at = clock_.now();
    const StandingOrders orders = all_orders();
    status.slowed = {orders.slowed.begin(), orders.slowed.end()};
    status.skipped.clear();
    for (const auto& [host, is_skipped] : orders.skipped) {
        status.skipped.insert(host);
    }
    status.pauses_at.reset();
    if (is_told_to_stop_) {
        status.set_inactive(State::running, "it is stopping");
    } else if (!orders_.pause.empty()) {
        status.set_inactive(State::paused, orders_.pause);
    } else if (attended_) {
        status.pauses_at = last_activity_ + *attended_;
    }
    return status;
}

void ControlChannel::idle(Workspace& workspace, Time next_visit) {
    std::ignore = open(workspace);  // The next visit reports a failure.
    std::unique_lock lock(mutex_);
    const bool was_idle = status_.state == State::waiting && status_.open == 0;
    status_.set_inactive(State::waiting, "the next visit is not yet due");
    status_.waiting_until = next_visit;
    status_.open = 0;
    lock.unlock();
    if (take_orders(workspace, clock_.now()) || !was_idle) {
        save_status(workspace, status());
        workspace.commit();
        acknowledge();
    }
}

bool ControlChannel::take_order_to_visit() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(is_told_to_visit_, false);
}

void ControlChannel::retire(Workspace& workspace) {
    std::ignore = open(workspace);  // So that the slow-downs on record stay there.
    take_orders(workspace, clock_.now());
    Status last = status();
    last.set_inactive(State::stopped, was_told_to_stop() ? "the operator asked for it" : "");
    note_ending(last.state, last.reason);
    save_status(workspace, last);
    workspace.commit();
}

}  // namespace amble::control
