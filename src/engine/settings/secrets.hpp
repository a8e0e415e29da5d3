#pragma once

#include "engine/settings/settings.hpp"

namespace amble {

/// Which hosts get which secrets: the start hosts get the job's, and any host its own table's.
StringMap<Secrets> read_secrets(const Config& config, const std::vector<Start>& starts);

}  // namespace amble
