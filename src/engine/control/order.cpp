#include "engine/control/order.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "engine/gate/host_map.hpp"

namespace amble::control {
namespace {

/// In the order of `Order::Verb`.
constexpr std::array<std::string_view, 7> verb_names = {"status", "pause", "resume", "stop",
                                                        "skip",   "slow",  "visit"};

}  // namespace

std::string_view name_of(Order::Verb verb) {
    return verb_names.at(static_cast<std::size_t>(verb));
}

std::string to_line(const Order& order) {
    return fmt::format("{} {} {}\n", name_of(order.verb), order.host,
                       std::clamp<Duration>(order.gap, 0s, longest_slow_gap).count());
}

std::optional<Order> order_from_line(std::string_view line) {
    const auto [verb, arguments] = split_once(line, ' ');
    const auto [host, gap] = split_once(arguments, ' ');
    const auto* name = std::ranges::find(verb_names, verb);
    const auto microseconds = parse_unsigned(trim(gap));
    if (name == verb_names.end() || !microseconds ||
        std::cmp_greater(*microseconds, longest_slow_gap.count())) {
        return std::nullopt;
    }
    Order order{static_cast<Order::Verb>(name - verb_names.begin()),
                parse_named_host(host).value_or(""), Duration(*microseconds)};
    const bool needs_host = order.verb == Order::Verb::skip || order.verb == Order::Verb::slow;
    return needs_host && order.host.empty() ? std::nullopt : std::optional(order);
}

std::string to_line(const Answer& answer) {
    return fmt::format("{} {} {}\n", answer.is_unknown_host ? "unknown" : "ok", answer.host,
                       to_json(answer.status));
}

Result<Answer> answer_from_line(std::string_view line) {
    const auto [word, rest] = split_once(line, ' ');
    const auto [host, json] = split_once(rest, ' ');
    Result<Status> status = status_from_json(json);
    if (!status) {
        return std::unexpected(status.error());
    }
    return Answer{std::move(*status), std::string(host), word == "unknown"};
}

}  // namespace amble::control
