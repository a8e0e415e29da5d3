#include "cluster/worker/lease.hpp"

namespace amble::cluster {
namespace {

constexpr Duration renewal_retry = 200ms;
/// Even with a short lease, an engine may be busy for this long.
constexpr Duration longest_silence = 5min;

}  // namespace

Lease::Lease(Membership membership, WorkerId worker, const Clock& clock, Time asked_at,
             ClockSkew skew)
    : membership_(std::move(membership)),
      worker_(worker),
      clock_(clock),
      last_sign_(asked_at),
      end_(end_after(asked_at)),
      skew_(skew),
      thread_([this](const std::stop_token& stop) { keep_renewing(stop); }) {}

/// The last tenth is for aborting requests, and for clocks that run at different speeds.
Time Lease::end_after(Time asked_at) const {
    return asked_at + length() - (length() / 10);
}

Duration Lease::left() const {
    const std::scoped_lock lock(mutex_);
    return std::max<Duration>(end_ - clock_.now(), 0s);
}

ClockSkew Lease::skew(const Clock& clock) const {
    const std::scoped_lock lock(mutex_);
    const Time before = clock_.now();
    const ClockSkew between = ClockSkew::from(clock.now(), before, clock.now());
    const Duration slack = clock_.now() - before;
    return {skew_.least + between.least, skew_.most + between.most + slack};
}

void Lease::keep_renewing(const std::stop_token& stop) {
    const pg::Timeouts patience{.to_connect = length() / 2,
                                .for_silence = length() / 2,
                                .for_network = length() / 2,
                                .gives_up = [&] { return stop.stop_requested() || left() == 0s; }};
    std::optional<pg::Connection> connection;
    for (Duration pause{}; !patience.gives_up();) {
        try {
            if (!connection) {
                connection.emplace(membership_.address, patience);
                // A renewal must be on disk before it is relied on, whatever the server's default.
                connection->run_script(
                    "SET default_transaction_isolation = 'read committed';"
                    "SELECT set_config('synchronous_commit', 'on', false) "
                    "WHERE current_setting('synchronous_commit') = 'off'");
            }
            if (clock_.now() - last_sign_.load() < std::max(longest_silence, length())) {
                renew(*connection);
            }
            pause = length() / 4;
        } catch (const Failure&) {
            // `BatchSync` meets the same trouble, and reports it.
            connection.reset();
            pause = renewal_retry;
        }
        std::unique_lock lock(mutex_);
        nap_.wait_for(lock, stop, pause, [] { return false; });
    }
}

void Lease::renew(pg::Connection& connection) {
    const Time asked_at = clock_.now();
    const auto database_time = connection.value<std::optional<Time>>(
        "UPDATE amble.workers SET expires_at = clock_timestamp() + lease "
        "WHERE id = $1 AND ended_at IS NULL AND expires_at > clock_timestamp() "
        "AND timeline = amble.timeline() RETURNING clock_timestamp()",
        worker_);
    const std::scoped_lock lock(mutex_);
    const Time now = clock_.now();
    if (!database_time) {
        end_ = std::min(end_, now);
    } else if (now < end_) {
        end_ = end_after(asked_at);
        skew_ = ClockSkew::from(asked_at, *database_time, now);
    }
}

}  // namespace amble::cluster
