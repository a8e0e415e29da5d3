#pragma once

#include "engine/settings/settings.hpp"

namespace amble {

/// Which hosts get which secrets: the start hosts get the job's, and any host its own table's.
StringMap<Secrets> read_secrets(const Config& config, const std::vector<Start>& starts);

/// Gives the same hosts, and their www twins, those of the `--cookies` that are for them. Throws
/// `Failure` for a bad file.
void add_logins(Settings& settings);

}  // namespace amble
