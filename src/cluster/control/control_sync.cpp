#include "cluster/control/control_sync.hpp"

#include "cluster/control/exclusions.hpp"
#include "jobs/job_type.hpp"

namespace amble::cluster {
namespace {

constexpr Duration poll_interval = 250ms;
constexpr Duration report_interval = 1s;
constexpr Duration retry_interval = 500ms;
/// An engine takes its orders five times a second.
constexpr Duration patience_for_the_engine = 400ms;
constexpr Duration patience_for_catching_up = 2s;
constexpr Duration patience_for_farewell = 1s;
constexpr Duration patience_for_the_database = 10s;
constexpr Duration rate_is_over = 30s;
/// At a slow pace that time stretches, so that it always holds a few pages.
constexpr std::size_t fewest_samples = 10;
/// Keeps a report small enough to be updated in place.
constexpr std::size_t most_hosts_reported = 5;

}  // namespace

ControlSync::ControlSync(Membership membership, WorkspaceId workspace,
                         control::ControlChannel& channel)
    : membership_(std::move(membership)),
      workspace_(workspace),
      channel_(channel),
      heard_at_(clock_.now()),
      thread_([this] { keep_syncing(); }) {}

ControlSync::~ControlSync() {
    {
        const std::scoped_lock lock(mutex_);
        closing_at_ = clock_.now() + patience_for_farewell;
    }
    changed_.notify_all();
    thread_.join();
}

void ControlSync::catch_up() {
    std::unique_lock lock(mutex_);
    const std::uint64_t number = ++asked_;
    refusal_.reset();
    changed_.notify_all();
    changed_.wait_for(lock, patience_for_catching_up,
                      [&] { return answered_ >= number || refusal_; });
    if (refusal_) {
        throw Failure(*refusal_);
    }
    if (answered_ < number) {
        channel_.hold("the cluster's orders have not been read yet");
    }
}

void ControlSync::keep_syncing() {
    std::unique_lock lock(mutex_);
    const auto is_closing = [this] { return closing_at_.load() != Time::max(); };
    changed_.wait(lock, [&] { return is_closing() || asked_ > 0; });
    while (!is_closing()) {
        const std::uint64_t asked = asked_;
        const bool reads_all = asked > answered_ || !connection_;
        lock.unlock();
        const bool has_heard = attempt([&] { listen(reads_all); });
        lock.lock();
        if (has_heard && asked == asked_) {
            answered_ = asked;
            channel_.hold("");
            changed_.notify_all();
        }
        lock.unlock();
        if (has_heard) {
            attempt([this] { report_if_due(); });
        }
        lock.lock();
        changed_.wait_for(lock, connection_ ? poll_interval : retry_interval,
                          [&] { return is_closing() || asked_ > asked; });
    }
    lock.unlock();
    attempt([this] { send_last_report(); });
}

/// False if it failed, and then the connection is gone.
bool ControlSync::attempt(const std::function<void()>& step) {
    try {
        step();
        return true;
    } catch (const Failure& failure) {
        connection_.reset();
        const std::scoped_lock lock(mutex_);
        if (dynamic_cast<const pg::Unavailable*>(&failure) == nullptr) {
            refusal_ = failure.error();
            changed_.notify_all();
        }
        // If the whole database is away, the lease has stopped the worker by now. If only this
        // connection fails, the worker would go on and never hear of an exclusion.
        if (clock_.now() - heard_at_ > membership_.lease + report_interval) {
            channel_.hold("the cluster's orders cannot be read: " + failure.error().cause);
        }
        return false;
    }
}

void ControlSync::connect() {
    connection_.emplace(membership_.address,
                        pg::Timeouts{.for_silence = patience_for_the_database, .gives_up = [this] {
                                         return clock_.now() >= closing_at_.load();
                                     }});
    connection_->run_script("SET default_transaction_isolation = 'read committed'; SET jit = off");
}

void ControlSync::listen(bool reads_all) {
    if (!connection_) {
        connect();
    }
    if (reads_all) {
        connection_->query("UPDATE amble.steering SET site_unit = $1 WHERE site_unit != $1",
                           channel_.site_unit());
    }
    // A list that is damaged ends the worker, and meanwhile its last good state holds.
    if (own_exclusions_.check(clock_.now()) == ExclusionWatch::News::changed || reads_all) {
        publish_exclusions(*connection_, workspace_, exclusions_path(), own_exclusions_.list());
    }
    if (reads_all ||
        connection_->value<OrdersVersion>("SELECT version FROM amble.steering") != version_) {
        read_orders(reads_all);
    }
    heard_at_ = clock_.now();
}

/// The version is read first, so what follows is at least as new.
void ControlSync::read_orders(bool reads_all) {
    OrdersVersion version;
    OrdersVersion last_order;
    OrdersVersion last_stop;
    OrdersVersion last_exclusion;
    control::SharedOrders orders{.exclusions = channel_.shared_exclusions()};
    pg::Rows row = connection_->query(
        "SELECT version, last_order, last_stop, last_exclusion, is_paused FROM amble.steering");
    row.next();
    row.read(version, last_order, last_stop, last_exclusion, orders.is_paused);
    for (row = connection_->query("SELECT host FROM amble.skips_in_force"); row.next();) {
        orders.skipped.push_back(row.get<std::string>(0));
    }
    for (row = connection_->query("SELECT host, gap FROM amble.slowdowns"); row.next();) {
        orders.slowed[row.get<std::string>(0)] = row.get<Duration>(1);
    }
    if (reads_all || last_exclusion != last_exclusion_) {
        orders.exclusions = std::make_shared<ExclusionList>(load_exclusions(*connection_));
    }

    // A failover can take the version back.
    first_version_ = std::min(first_version_.value_or(version), version);
    obeyed_ = std::min(obeyed_, version);
    version_ = version;
    last_exclusion_ = last_exclusion;
    if (std::exchange(last_order_, last_order) != last_order) {
        channel_.note_activity();
    }
    channel_.share(std::move(orders));
    if (last_stop > *first_version_) {
        channel_.handle({control::Order::Verb::stop});
    }
}

void ControlSync::report_if_due() {
    if (obeyed_ != version_ && channel_.has_obeyed_shared_orders(patience_for_the_engine)) {
        obeyed_ = version_;
        report_at_ = Time::min();
    }
    if (clock_.now() >= report_at_) {
        report(channel_.status());
    }
}

void ControlSync::report(control::Status status) {
    const Time now = clock_.now();
    report_at_ = now + report_interval - (poll_interval / 2);
    const JobType* job = find_job_type(status.job);
    if (job && job->keeps_frontier && status.state == control::State::running) {
        status.pages_per_second = pages_per_second(now);
    }
    status.recent_hosts.resize(std::min(status.recent_hosts.size(), most_hosts_reported));
    status.skipped.clear();
    status.slowed.clear();
    const auto pages = connection_->value<std::uint64_t>(
        "SELECT amble.report($1, $2, $3, $4, $5, $6)", workspace_, process_, first_version_,
        obeyed_, status.has_ended(), to_json(status));
    if (status.state == control::State::paused) {
        samples_.clear();
    } else if (samples_.empty() || samples_.back().pages != pages) {
        samples_.push_back({now, pages});
    }
    sampled_at_ = now;
}

/// By the database's count, since an engine's own takes in the pages of the sites that it is given.
double ControlSync::pages_per_second(Time now) {
    while (samples_.size() > fewest_samples && now - samples_.front().at > rate_is_over) {
        samples_.pop_front();
    }
    if (samples_.size() < 2 || samples_.back().pages < samples_.front().pages) {
        return 0;
    }
    return static_cast<double>(samples_.back().pages - samples_.front().pages) /
           to_seconds(sampled_at_ - samples_.front().at);
}

void ControlSync::send_last_report() {
    if (!first_version_) {
        return;
    }
    if (!connection_) {
        connect();
    }
    report(channel_.close());
}

}  // namespace amble::cluster
