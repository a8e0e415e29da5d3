#include "cluster/schema/options.hpp"

namespace amble::cluster {
namespace {

constexpr Duration shortest_lease = 1s;
constexpr Duration longest_lease = 24h;

}  // namespace

OptionGroup worker_options() {
    return {"Cluster", {&option::cluster, &option::lease, &option::new_settings}};
}

std::optional<pg::Address> read_address(const Values& values) {
    const Value* given = values.find(option::cluster);
    return given ? std::optional(given->parse(pg::Address::parse)) : std::nullopt;
}

std::optional<Membership> read_membership(const Values& values) {
    auto address = read_address(values);
    if (!address) {
        for (const Option* needless : {&option::lease, &option::new_settings}) {
            if (const Value* given = values.find(*needless)) {
                given->refuse("it is for the workers of a cluster", "name one with --cluster");
            }
        }
        return std::nullopt;
    }
    Membership membership{.address = std::move(*address),
                          .replaces_settings = values.is_on(option::new_settings)};
    values.read(option::lease, membership.lease, parse_duration);
    if (membership.lease < shortest_lease || membership.lease > longest_lease) {
        values.find(option::lease)->refuse("a lease lasts from 1s to 24h", "60s suits most crawls");
    }
    return membership;
}

}  // namespace amble::cluster
