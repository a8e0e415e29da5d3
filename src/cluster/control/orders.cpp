#include "cluster/control/orders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/text.hpp"
#include "cluster/schema/ids.hpp"
#include "engine/gate/policy.hpp"

namespace amble::cluster {
namespace {

using Verb = control::Order::Verb;

constexpr Duration polls_every = 50ms;
constexpr Duration patience_for_ending = 60s;

/// With `is_stop`, workers that started after the order are left out.
Confirmations confirmations_of(pg::Connection& connection, OrdersVersion version, bool is_stop) {
    Confirmations confirmations;
    pg::Rows row = connection.query(
        "SELECT machine || ':' || folder, obeyed_version >= $1, status FROM amble.crew "
        "WHERE is_present AND NOT ($2 AND (first_version >= $1) IS TRUE) ORDER BY machine, folder",
        version, is_stop);
    confirmations.workers = row.size();
    while (row.next()) {
        std::string name = printable(row.get<std::string_view>(0));
        if (!row.get<bool>(1)) {
            confirmations.late.push_back(std::move(name));
        } else if (is_stop) {
            confirmations.ending.push_back(std::move(name));
        } else if (const auto status = control::status_from_json(row.get<std::string_view>(2));
                   status && status->state == control::State::paused) {
            confirmations.paused.push_back(std::move(name));
        }
    }
    return confirmations;
}

Confirmations await_workers(pg::Connection& connection, OrdersVersion version, bool is_stop,
                            Duration patience) {
    const Clock clock;
    const Time start = clock.now();
    std::size_t most_workers = 0;
    while (true) {
        Confirmations confirmations = confirmations_of(connection, version, is_stop);
        confirmations.workers = most_workers = std::max(most_workers, confirmations.workers);
        const Duration waited = clock.now() - start;
        if ((confirmations.late.empty() || waited >= patience) &&
            (confirmations.ending.empty() || waited >= patience_for_ending)) {
            return confirmations;
        }
        std::this_thread::sleep_for(polls_every);
    }
}

bool has_met(pg::Connection& connection, const std::string& host) {
    return connection.value<bool>(
        "SELECT EXISTS (SELECT FROM amble.sites WHERE id = $1) "
        "OR EXISTS (SELECT FROM amble.sites WHERE right(name, length($2) + 1) = '.' || $2)",
        site_key(host), host);
}

}  // namespace

Result<> Confirmations::check() const {
    if (late.empty()) {
        return {};
    }
    return cannot_do(fmt::format("the order is given, but {} of {} did not confirm it: {}",
                                 late.size(), counted(workers, "worker"), fmt::join(late, ", ")),
                     "a worker that is frozen or cut off obeys when it is back, and sends nothing "
                     "once its lease is over");
}

Receipt give_order(pg::Connection& connection, const control::Order& order, Duration patience) {
    Receipt receipt;
    if (order.verb == Verb::status) {
        return receipt;
    }
    if (!order.host.empty()) {
        const auto unit = connection.value<SiteUnit>("SELECT site_unit FROM amble.steering");
        receipt.host = site_name(unit, order.host);
        receipt.is_unknown_host = !has_met(connection, receipt.host);
    }
    const bool is_running =
        connection.value<bool>("SELECT EXISTS (SELECT FROM amble.crew WHERE is_present)");
    // Given even so, since a worker that is cut off may come back.
    const auto version = connection.value<OrdersVersion>(
        "SELECT amble.give_order($1, $2, $3)", name_of(order.verb), receipt.host,
        std::clamp<Duration>(order.gap, 0s, control::longest_slow_gap));
    if (!is_running && (order.verb == Verb::stop || order.verb == Verb::skip)) {
        throw Failure(cannot_do(fmt::format("no worker is running in {}", connection.name()),
                                "to go on with the job, run the command that started one again"));
    }
    receipt.confirmations = await_workers(connection, version, order.verb == Verb::stop, patience);
    return receipt;
}

Confirmations await_confirmations(pg::Connection& connection, OrdersVersion version,
                                  Duration patience) {
    return await_workers(connection, version, false, patience);
}

}  // namespace amble::cluster
