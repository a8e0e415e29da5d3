#pragma once

#include <vector>

#include "base/id.hpp"
#include "engine/settings/settings.hpp"

namespace amble {

/// Adds to the fields of a `warcinfo` record where the run starts, and the flags that choose and
/// pace its URLs, so that `amble fsck --repair` can queue them again.
void describe_run(std::vector<Header>& fields, RunId run, const Settings& settings);

}  // namespace amble
