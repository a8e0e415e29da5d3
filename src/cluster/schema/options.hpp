#pragma once

#include "base/time.hpp"
#include "cluster/pg/address.hpp"
#include "engine/settings/config.hpp"

namespace amble::cluster {

Result<Duration> parse_lease(std::string_view text);

namespace option {
inline constexpr TypedOption cluster{"cluster", "URL", pg::Address::parse,
                                     "The PostgreSQL database that the job's workers share",
                                     Option::secret | Option::per_command};
inline constexpr TypedOption lease{"lease", "D", parse_lease,
                                   "How long a silent worker keeps its sites [60s]",
                                   Option::per_command};
inline constexpr Switch new_settings{
    "new-settings", "Replace the cluster's settings, while no worker runs", Option::per_command};
}  // namespace option

/// For the jobs that can be shared.
OptionGroup worker_options();

struct Membership {
    pg::Address address;
    Duration lease = 60s;
    bool replaces_settings = false;
};

/// Both give nothing without `--cluster`, and throw `Failure` for a bad value.
std::optional<pg::Address> read_address(const Values& values);
std::optional<Membership> read_membership(const Values& values);

}  // namespace amble::cluster
