#pragma once

#include <vector>

#include "engine/settings/settings.hpp"
#include "results/verify/verify.hpp"

namespace amble::verify {

/// Has `terms` judge by what `config` says, wherever it says anything. `profiles` are the job's.
/// Throws `Failure` for a bad value. `config` must outlive `terms`.
void take_other_snapshot(const Config& config, const std::vector<Profile>& profiles, Terms& terms);

/// The user's exclusions, from a few seconds after each was made. A job that failed to notice one
/// has no record of it either. Throws `Failure` if the list is damaged.
std::vector<Restriction> users_exclusions();

}  // namespace amble::verify
