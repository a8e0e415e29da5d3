#include "cluster/schema/options.hpp"

namespace amble::cluster {

Result<Duration> parse_lease(std::string_view text) {
    constexpr Duration shortest_lease = 1s;
    Result<Duration> lease = parse_duration(text);
    if (lease && (*lease < shortest_lease || *lease > 24h)) {
        return bad_input("a lease lasts from 1s to 24h", "60s suits most crawls");
    }
    return lease;
}

OptionGroup worker_options() {
    return {"Cluster", {&option::cluster, &option::lease, &option::new_settings}};
}

std::optional<pg::Address> read_address(const Values& values) {
    std::optional<pg::Address> address;
    values.read(option::cluster, address);
    return address;
}

std::optional<Membership> read_membership(const Values& values) {
    auto address = read_address(values);
    if (!address) {
        for (const Option* needless :
             std::initializer_list<const Option*>{&option::lease, &option::new_settings}) {
            if (const Value* given = values.find(*needless)) {
                given->refuse("it is for the workers of a cluster", "name one with --cluster");
            }
        }
        return std::nullopt;
    }
    Membership membership{.address = std::move(*address),
                          .replaces_settings = values.get(option::new_settings)};
    values.read(option::lease, membership.lease);
    return membership;
}

}  // namespace amble::cluster
