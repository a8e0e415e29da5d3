#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/control/status.hpp"

// The protocol on a job's control socket: one line of request, and one line of reply.
namespace amble::control {

struct Order {
    /// `visit` makes a watch's daemon visit its sites now, if it is between visits.
    enum class Verb { status, pause, resume, stop, skip, slow, visit };

    Verb verb = Verb::status;
    /// For `skip` and `slow`, from `parse_named_host`. It covers its subdomains.
    std::string host;
    /// For `slow`. 0 removes the slow-down.
    Duration gap{};
};

/// Keeps the gate's sums far from overflowing.
constexpr Duration longest_slow_gap = 24h * 365;

std::string_view name_of(Order::Verb verb);

struct Answer {
    /// The status after the order was carried out.
    Status status;
    /// What the order applies to: its host, or that host's domain in a job that paces by domain.
    std::string host;
    /// The running job has not yet seen any site under that host. The order still applies.
    bool is_unknown_host = false;
};

std::string to_line(const Order& order);
std::optional<Order> order_from_line(std::string_view line);
std::string to_line(const Answer& answer);
Result<Answer> answer_from_line(std::string_view line);

}  // namespace amble::control
