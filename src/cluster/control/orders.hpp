#pragma once

#include "cluster/pg/connection.hpp"
#include "engine/control/order.hpp"

// Steers all of a cluster's workers. The connection comes from `open_existing`.
namespace amble::cluster {

/// Numbers the states of a cluster's orders and exclusions.
using OrdersVersion = Id<struct OrdersVersionTag, std::int64_t>;

/// Which workers have confirmed an order.
struct Confirmations {
    /// How many workers were running.
    std::size_t workers = 0;
    /// Those that have not obeyed, as "machine:folder". The order holds for them all the same.
    std::vector<std::string> late;
    /// After a stop: those that send nothing more, and are still saving their work.
    std::vector<std::string> ending;
    /// Those that have obeyed, and are paused.
    std::vector<std::string> paused;

    /// An error that names the late ones, if there are any.
    Result<> check() const;
};

struct Receipt {
    Confirmations confirmations;
    /// What the order holds for: its host, or that host's domain in a job that paces by domain.
    std::string host;
    /// The job has met no site there so far. The order holds all the same.
    bool is_unknown_host = false;
};

constexpr Duration patience_for_workers = 10s;

/// Returns once the running workers have carried it out, or `patience` is over; for `stop`, once
/// they have ended. Throws `Failure` for a `stop` or a `skip` while none runs.
Receipt give_order(pg::Connection& connection, const control::Order& order,
                   Duration patience = patience_for_workers);

Confirmations await_confirmations(pg::Connection& connection, OrdersVersion version,
                                  Duration patience = patience_for_workers);

}  // namespace amble::cluster
